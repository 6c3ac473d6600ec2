"""The best θ is where the residual vector makes a right angle."""

import numpy as np

from lsqlib.plots import figure
from lsqlib.plots.projection import draw_right_angle, draw_vector
from lsqlib.plots.style import BLUE, GREEN, GREY, INK, PALE, RED
from lsqlib.widgets import Frame, Slider, interactive


@interactive(theta=Slider("θ", np.linspace(0, 3, 31), start=1.3))
def nearest_point(theta: float) -> Frame:
    """Slide θx along its line, and watch its distance from y."""
    x, y = np.array([2.0, 1.0]), np.array([3.0, 4.0])
    residual = y - theta * x
    distance = residual @ residual
    angle = np.degrees(np.arccos(x @ residual / np.sqrt(x @ x * distance)))

    fig, (space, bowl) = figure("example 1", "example 2", columns=2)
    space.axline((0, 0), tuple(x), color=PALE, lw=4, zorder=0)
    space.plot(*np.array([theta * x, y]).T, "--", color=GREEN, lw=2, label="residuals r")
    draw_vector(space, y, BLUE, "y")
    draw_vector(space, theta * x, RED, "θx", (6, -10))
    draw_vector(space, x, INK, "x", (-2, -16))
    if round(angle) == 90:
        draw_right_angle(space, theta * x, -0.15 * x, 0.15 * residual)
    space.set(aspect="equal", xlim=(-0.3, 6.8), ylim=(-0.5, 4.8))
    space.set_title(f"angle {angle:.0f}°,   xᵀr = {x @ residual:.1f}", fontsize=11)
    space.legend(loc="lower right")

    thetas = np.linspace(0, 3, 61)
    bowl.plot(thetas, np.sum((y - np.outer(thetas, x)) ** 2, axis=1), color=GREY)
    bowl.plot(theta, distance, "o", color=RED, ms=8)
    bowl.set(xlabel="θ", ylabel="squared length of r", ylim=(0, 26))
    bowl.set_title(f"squared length {distance:.2f}", fontsize=11)
    return fig, (
        f"At θ = {theta:g} the residual vector meets the line through x at {angle:.0f} degrees, "
        f"and its squared length is {distance:.2f}."
    )
