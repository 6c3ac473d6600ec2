"""Why nearly parallel columns cost digits, and how to win some back."""

import numpy as np

from lsqlib.plots import figure
from lsqlib.plots.accuracy import CIRCLE, race_figure
from lsqlib.plots.projection import draw_vector
from lsqlib.plots.style import BLUE, INK, RED, SKY
from lsqlib.widgets import Frame, Slider, Toggle, interactive

_NUDGE = 0.1


@interactive(
    angle=Slider("angle between columns (°)", [4, 6, 8, 10, 15, 20, 30, 45, 60, 75, 90], start=15),
    direction=Slider("direction of nudge (°)", range(0, 360, 15), start=90),
)
def parallel_columns(angle: float, direction: float) -> Frame:
    """Nudge y, and see how far θ moves as two columns close up."""
    between, towards = np.radians([angle, direction])
    X = np.array([[1, np.cos(between)], [0, np.sin(between)]])
    y = X.sum(axis=1)
    nudge = _NUDGE * np.array([np.cos(towards), np.sin(towards)])
    shift = np.linalg.solve(X, nudge)
    moved = np.linalg.norm(shift)

    fig, (data, answers) = figure("example 1", "example 2", columns=2)
    draw_vector(data, X[:, 0], INK, "a", (0, -14))
    draw_vector(data, X[:, 1], INK, "b", (-4, 6))
    data.annotate("y", tuple(y), (-3, 17), textcoords="offset points", color=BLUE, fontsize=11)
    data.set(xlim=(-0.2, 2.3), ylim=(-0.4, 1.5))
    data.set_title(f"y moves by {_NUDGE}", fontsize=11)
    answers.set(xlabel="θ₀", ylabel="θ₁", xlim=(-0.6, 2.6), ylim=(-0.6, 2.6))
    answers.set_title(f"θ moves by {moved:.2f}", fontsize=11)
    for ax, centre, step, reach in [
        (data, y, nudge, _NUDGE * CIRCLE),
        (answers, np.ones(2), shift, np.linalg.solve(X, _NUDGE * CIRCLE)),
    ]:
        ax.fill(*(centre[:, None] + reach), facecolor=(SKY, 0.4), edgecolor=BLUE)
        ax.plot(*centre, "+", color=INK, label="before")
        ax.plot(*(centre + step), "o", color=RED, ms=5, label="after")
        ax.set_aspect("equal")
    answers.legend(loc="upper right")
    return fig, (
        f"With columns {angle:g} degrees apart, nudging y by {_NUDGE} moves θ by {moved:.2f}."
    )


@interactive(steps=Slider("refinement steps", range(5), start=1), centred=Toggle("centre x"))
def rescue(steps: int, centred: bool) -> Frame:
    """The race between the solvers, with centring and refinement to help them."""
    return race_figure(steps, centred), (
        f"Correct digits against degree for five solvers, with x from {-1 if centred else 0} to 1. "
        f"Steps of refinement: {steps}."
    )
