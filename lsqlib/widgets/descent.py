"""Gradient descent to play with: one step on a parabola, and a whole run across contours."""

import warnings

import numpy as np

import lsqlib
from lsqlib import datasets
from lsqlib.plots import figure
from lsqlib.plots.descent import (
    TWO_X,
    TWO_Y,
    draw_contours,
    draw_parabola,
    draw_path,
    one_parameter_cost,
)
from lsqlib.plots.style import GREY, INK, RED
from lsqlib.widgets import Choice, Frame, Slider, interactive

STEPS = 30
SCALINGS = {
    "in 1000 ft²": lambda size: size / 1000,
    "in 1000 ft², centred": lambda size: (size - size.mean()) / 1000,
    "standardised": lambda size: (size - size.mean()) / size.std(),
}


@interactive(
    theta=Slider("start θ", np.linspace(-1, 7, 17), start=-1),
    alpha=Slider("α", np.linspace(0.02, 0.5, 25), start=0.1),
)
def one_step(theta: float, alpha: float) -> Frame:
    """One step of descent on the one-parameter bowl, with the tangent that it follows."""
    slope = float(lsqlib.gradient(TWO_X[:, None], TWO_Y, [theta])[0])
    after = theta - alpha * slope
    cost, cost_after = one_parameter_cost([theta, after])
    summary = f"θ goes from {theta:g} to {after:.2f}, and J from {cost:.1f} to {cost_after:.1f}"
    fig, ax = figure("θ", "cost J", summary)
    draw_parabola(ax)
    near = np.array([-1.5, 1.5])
    ax.plot(theta + near, cost + slope * near, "--", color=INK, label=f"tangent: slope {slope:g}")
    ax.plot([theta, after], [cost, cost], color=RED, lw=2, label=f"step: {after - theta:+.2f}")
    ax.plot([after, after], [cost, cost_after], ":", color=RED)
    ax.plot(theta, cost, "o", color=INK, mfc="white", ms=8)
    ax.plot(after, cost_after, "o", color=RED, ms=8)
    ax.legend(loc="upper center")
    return fig, f"One step on a parabola with α = {alpha:g}: {summary}."


@interactive(
    alpha=Slider("α", np.linspace(0.05, 2.1, 42), start=0.55),
    scaling=Choice("size", SCALINGS),
)
def on_contours(alpha: float, scaling: str) -> Frame:
    """Descent from θ = 0 on the four houses, for a choice of α and of the sizes' scale."""
    houses = datasets.four_houses()
    X, y = lsqlib.add_intercept(SCALINGS[scaling](houses.size)), houses.price
    with warnings.catch_warnings(action="ignore", category=lsqlib.DivergenceWarning):
        run = lsqlib.descend(X, y, alpha=alpha, steps=STEPS)
    limit = lsqlib.max_stable_alpha(X)
    outcome = "diverging" if run.diverged else f"J = {run.costs[-1]:,.0f} after {STEPS} steps"
    fig, (above, history) = figure(columns=2, size=(8.4, 4))
    draw_contours(above, X, y, reach=380, rings=10)
    draw_path(above, run.thetas)
    above.set(xlabel="θ₀", ylabel="θ₁", title=f"α must stay below {limit:.3g}")
    lowest = lsqlib.cost(X, y, lsqlib.normal_equations(X, y))
    # Logarithms on a plain axis redraw much faster than a log axis does.
    history.plot(np.log10(run.costs), "o-", color=RED, ms=3, lw=1.3)
    history.axhline(np.log10(lowest), color=GREY, ls="--", label=f"lowest possible: {lowest:.0f}")
    history.set_yticks([3, 4, 5], ["1,000", "10,000", "100,000"])
    history.set(xlabel="step", ylabel="cost J", title=outcome, xlim=(0, STEPS), ylim=(2.5, 5.5))
    history.legend(loc="upper right")
    return (
        fig,
        f"Descent with α = {alpha:g} (limit {limit:.3g}), size {scaling}: {outcome}.",
    )
