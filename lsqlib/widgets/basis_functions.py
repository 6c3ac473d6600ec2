"""Basis functions, each times its parameter, add up to a curve."""

import numpy as np

from lsqlib.bases import design_matrix, gaussian
from lsqlib.hypotheses import cost
from lsqlib.plots import draw_curve, draw_data, figure
from lsqlib.widgets import Frame, Slider, interactive

_BUMPS = gaussian([1, 2, 3], width=0.5)
_HEIGHTS = np.linspace(-3, 3, 25)


@interactive(
    theta0=Slider("θ₀ (constant)", _HEIGHTS, start=1),
    theta1=Slider("θ₁ (bump at 1)", _HEIGHTS, start=1),
    theta2=Slider("θ₂ (bump at 2)", _HEIGHTS, start=-0.5),
    theta3=Slider("θ₃ (bump at 3)", _HEIGHTS, start=2),
)
def adding_up(theta0: float, theta1: float, theta2: float, theta3: float) -> Frame:
    """Fit simulated data by hand with a constant and three bumps."""
    theta = np.array([theta0, theta1, theta2, theta3])
    x, grid = np.linspace(0, 4, 25), np.linspace(0, 4, 120)
    X = design_matrix(x, _BUMPS)
    y = X @ [0.5, 2, -1.5, 1] + np.random.default_rng(3).normal(0, 0.12, len(x))
    pieces = design_matrix(grid, _BUMPS) * theta
    J = cost(X, y, theta)

    fig, (apart, together) = figure("x", "y", "the four pieces", columns=2)
    for j, label in enumerate(["θ₀ϕ₀", "θ₁ϕ₁", "θ₂ϕ₂", "θ₃ϕ₃"]):
        draw_curve(apart, grid, pieces[:, j], j + 1, label)
    apart.legend(loc="lower center", ncols=4, columnspacing=0.8, handlelength=1.5, frameon=False)
    draw_data(together, x, y)
    draw_curve(together, grid, pieces.sum(axis=1))
    together.set_title(f"their sum, and simulated data: J = {J:.3f}", fontsize=11)
    for ax in (apart, together):
        ax.set_ylim(-4, 4)
    return fig, f"A constant and three bumps add up to a curve that misses the data by J = {J:.3f}."
