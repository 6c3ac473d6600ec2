"""Learning without answers, to play with: k-means step by step, and unmixing two voices."""

import numpy as np

from lsqlib.plots import figure
from lsqlib.plots.style import BLUE, GREEN, INK, RED
from lsqlib.plots.warm_up import RECORDINGS, draw_cloud, draw_signals
from lsqlib.unsupervised import k_means, whiten
from lsqlib.widgets import Frame, Slider, interactive

CUSTOMERS = (
    np.random.default_rng(1).normal([[3, 3], [8, 4], [5, 8]], 0.8, (25, 3, 2)).reshape(-1, 2)
)
STAGES = list(k_means(CUSTOMERS, np.array([[1.0, 6.0], [2.5, 1.0], [3.0, 9.5]])))


@interactive(step=Slider("step", range(1, len(STAGES) + 1)))
def clustering(step: int) -> Frame:
    """k-means on simulated customers, from three badly placed centres."""
    groups, centres = STAGES[step - 1]
    action = "each point joins its nearest centre" if step % 2 else "the centres move"
    fig, ax = figure(
        "visits a month",
        "items a visit",
        f"Simulated customers, step {step}: {action}",
        size=(6.4, 4.2),
    )
    for group, (colour, marker) in enumerate(zip((BLUE, RED, GREEN), "os^", strict=True)):
        ax.plot(*CUSTOMERS[groups == group].T, marker, color=colour, ms=5, alpha=0.7, mew=0)
        trail = np.array([earlier[group] for _, earlier in STAGES[:step]])
        ax.plot(*trail.T, ":", color=INK)
        ax.plot(*centres[group], "*", color=colour, mec=INK, ms=18)
    ax.set(xlim=(0, 11), ylim=(0, 11), aspect="equal")
    sizes = ", ".join(map(str, np.bincount(groups, minlength=3)))
    return fig, f"Three clumps of points at step {step} of k-means, in groups of {sizes}."


@interactive(angle=Slider("turn (degrees)", range(0, 91, 5)))
def unmixing(angle: int) -> Frame:
    """Two recordings after the SVD has evened out their cloud, turned by an angle."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    guesses = whiten(RECORDINGS) @ np.array([[cos, sin], [-sin, cos]])
    fig, (cloud, signals) = figure(columns=2)
    draw_cloud(cloud, guesses, "guess")
    cloud.set_title(f"After the SVD, turned by {angle}°", fontsize=11)
    draw_signals(signals, guesses, "guess")
    signals.set_title("Two guesses at the simulated voices", fontsize=11)
    return fig, f"A four-sided cloud turned by {angle} degrees, and the two signals that it gives."
