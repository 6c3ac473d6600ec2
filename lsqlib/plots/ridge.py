"""Figures for ridge regression: a fit that needs the penalty, its paths, and the choice of λ."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from lsqlib.bases import polynomial_design
from lsqlib.inputs import Array
from lsqlib.plots import draw_curve, draw_data, figure, show
from lsqlib.plots.style import GREY, INK, PALE, RED

WAVE_NOISE = 0.2


def noisy_wave() -> tuple[Array, Array]:
    """Twelve simulated examples of sin(πx), with Gaussian noise of standard deviation 0.2."""
    x = np.array([-1, -0.9, -0.8, -0.65, -0.55, -0.45, -0.3, 0.25, 0.4, 0.5, 0.65, 1])
    return x, np.sin(np.pi * x) + np.random.default_rng(2).normal(0, WAVE_NOISE, len(x))


def draw_wave_fit(ax: Axes, theta: Array) -> None:
    """Draw the noisy wave, the truth behind it, and the polynomial with coefficients θ."""
    grid = np.linspace(-1, 1, 200)
    ax.plot(grid, np.sin(np.pi * grid), ":", color=INK, label="truth")
    draw_curve(ax, grid, polynomial_design(grid, len(theta) - 1) @ theta, label="fit")
    draw_data(ax, *noisy_wave(), "data")
    ax.set(xlabel="x", ylabel="y", xlim=(-1.05, 1.05), ylim=(-2.5, 2.5))
    ax.legend(loc="upper left")


def wave_fit(theta: Array, *, alt: str) -> None:
    """Show a polynomial fitted to the noisy wave."""
    fig, ax = figure(title=f"Least squares, degree {len(theta) - 1}")
    draw_wave_fit(ax, theta)
    show(fig, alt)


def paths(
    lams: Array, thetas: Array, names: Sequence[str], highlight: Sequence[str], *, alt: str
) -> None:
    """Show each feature's coefficient against λ. `thetas` has a row for each λ, intercept first."""
    fig, ax = figure("λ", "coefficient ($1000 per SD)", "Coefficient paths", size=(6.4, 4))
    ax.axhline(0, color=INK, linewidth=0.8)
    for name, path in zip(names, thetas[:, 1:].T, strict=True):
        if name in highlight:
            draw_curve(ax, lams, path, highlight.index(name), name)
        else:
            ax.plot(lams, path, color=GREY, linewidth=0.8, alpha=0.6)
    _log_lambda(ax)
    ax.legend(loc="upper right")
    show(fig, alt)


def error_curves(lams: Array, training: Sequence[float], loo: Sequence[float], *, alt: str) -> None:
    """Show the roots of two mean squared errors against λ, and mark the best λ."""
    fig, ax = figure("λ", "RMSE ($1000)", "Choosing λ")
    draw_curve(ax, lams, np.sqrt(loo), 0, "leave-one-out")
    draw_curve(ax, lams, np.sqrt(training), 1, "training")
    best = int(np.argmin(loo))
    ax.axvline(lams[best], color=PALE, zorder=0)
    ax.plot(lams[best], loo[best] ** 0.5, "o", color=RED, label="best λ")
    _log_lambda(ax)
    ax.legend(loc="lower right")
    show(fig, alt)


def _log_lambda(ax: Axes) -> None:
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_locator(NullLocator())
