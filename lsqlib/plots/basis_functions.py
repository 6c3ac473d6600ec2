"""Figures of basis functions, and of what a fit makes of them."""

import numpy as np

from lsqlib.bases import fourier, gaussian, log, polynomial
from lsqlib.inputs import Array
from lsqlib.plots import draw_curve, draw_data, figure, show


def families() -> None:
    """Show a few members of each of the four built-in bases."""
    x = np.linspace(0.02, 2, 200)
    panels = {
        "polynomial": (polynomial(3), ["x", "x²", "x³"]),
        "logarithm": (log(), ["log x"]),
        "Gaussian, width 0.2": (gaussian([0.3, 0.7, 1.1], 0.2), ["c = 0.3", "c = 0.7", "c = 1.1"]),
        "Fourier, period 2": (fourier(1, period=2), ["sin πx", "cos πx"]),
    }
    fig, axes = figure("x", "ϕ(x)", columns=2, rows=2, size=(8.4, 5.4))
    for ax, (title, (basis, labels)) in zip(axes.flat, panels.items(), strict=True):
        for index, (values, label) in enumerate(zip(basis(x).T, labels, strict=True)):
            draw_curve(ax, x, values, index, label)
        ax.set_title(title, fontsize=11)
        ax.legend()
    show(fig, "Four families of basis functions: powers, the logarithm, bumps and waves.")


def leftovers(year: Array, residuals: dict[str, Array]) -> None:
    """Show the residuals of several fits to the CO₂ record, side by side on one scale."""
    fig, axes = figure("year", "residual (ppm)", columns=len(residuals), sharey=True)
    for ax, (title, values) in zip(axes, residuals.items(), strict=True):
        draw_data(ax, year, values)
        draw_curve(ax, year[[0, -1]], [0, 0])
        ax.set_title(title, fontsize=11)
    sizes = [f"{np.abs(values).max():.0f} ppm for {title}" for title, values in residuals.items()]
    show(fig, f"Residuals against the year. They reach about {' and '.join(sizes)}.")
