"""Interactive figures for the lesson on overfitting. All their data are simulated."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.polynomial.chebyshev import chebvander

from lsqlib.inputs import Array
from lsqlib.plots import draw_curve, draw_data, figure
from lsqlib.plots.style import GREY, INK, ORANGE, PALE, RED, SKY
from lsqlib.widgets.controls import Slider
from lsqlib.widgets.mechanism import Frame, interactive

NOISE_SD = 0.3
DEGREES = range(13)
SIZES = (15, 20, 30, 50, 100, 200)
GRID = np.linspace(-1, 1, 161)
TRUTH = np.sin(np.pi * GRID)
TRAINING_SETS = 500
FITS_DRAWN = 20


@interactive(
    degree=Slider("degree", DEGREES, start=12),
    m=Slider("training examples", SIZES),
)
def degree_and_error(degree: int, m: int) -> Frame:
    """One noisy sample of a wave: a polynomial fit, and the errors of every degree."""
    x, samples = _training_sets(m)
    y = samples[:, 0]
    train, test = _errors(m)
    fig, (left, right) = figure(columns=2)
    _draw_truth(left, f"degree {degree}, fitted to {m} examples")
    draw_data(left, x, y)
    draw_curve(left, GRID, _predict(x, y, degree, GRID), label="the fit")
    left.legend(loc="upper left")
    draw_curve(right, DEGREES, train, 0, f"training: {train[degree]:.3f}")
    draw_curve(right, DEGREES, test, 1, f"test: {test[degree]:.3f}")
    right.axhline(NOISE_SD**2, color=GREY, linestyle=":", label=f"noise: {NOISE_SD**2:.3f}")
    right.axvline(degree, color=PALE, linewidth=8, zorder=0)
    _label_errors(right)
    return fig, (
        f"A polynomial of degree {degree} fitted to {m} noisy points on a wave has a training "
        f"error of {train[degree]:.3f} and a test error of {test[degree]:.3f}. Training error "
        f"never rises with degree; test error is lowest at degree {np.argmin(test)}."
    )


@interactive(
    degree=Slider("degree", DEGREES, start=10),
    m=Slider("training examples", SIZES),
)
def bias_and_variance(degree: int, m: int) -> Frame:
    """Fits to many samples of the same wave, and their error split into its three parts."""
    fits = _fits(m, degree)
    bias2, variance = _bias2_and_variance(m)
    fig, (left, right) = figure(columns=2)
    _draw_truth(left, f"degree {degree}: {FITS_DRAWN} of {TRAINING_SETS} fits")
    curves = [np.column_stack([GRID, fit]) for fit in fits.T[:FITS_DRAWN]]
    left.add_collection(LineCollection(curves, colors=SKY, linewidths=0.8, zorder=1))
    draw_curve(left, GRID, fits.mean(axis=1), label="the average fit")
    left.legend(loc="upper left")
    parts = {"noise": np.full(len(DEGREES), NOISE_SD**2), "bias²": bias2, "variance": variance}
    labels = [f"{name}: {values[degree]:.3f}" for name, values in parts.items()]
    right.stackplot(DEGREES, *parts.values(), labels=labels, colors=[PALE, ORANGE, SKY])
    right.plot(DEGREES, sum(parts.values()), color=INK, linewidth=1)
    right.axvline(degree, color=RED)
    _label_errors(right)
    return fig, (
        f"Fits of degree {degree} to many sets of {m} noisy points on a wave: squared bias "
        f"{bias2[degree]:.3f}, variance {variance[degree]:.3f}. Stacked against degree, bias "
        "fills the left of the chart and variance grows towards the right."
    )


def _draw_truth(ax: Axes, title: str) -> None:
    ax.plot(GRID, TRUTH, "--", color=INK, label="the truth", zorder=4)
    ax.set(xlabel="x", ylabel="y", ylim=(-2.2, 2.4))
    ax.set_title(title, fontsize=11)


def _label_errors(ax: Axes) -> None:
    ax.set(xlabel="degree", ylabel="mean squared error", xlim=(-0.3, 12.3), ylim=(0, 0.7))
    ax.legend(loc="upper center")


@cache
def _training_sets(m: int) -> tuple[Array, Array]:
    """Evenly spaced x, and one column of y for each training set."""
    x = np.linspace(-1, 1, m)
    noise = np.random.default_rng(0).normal(0, NOISE_SD, (TRAINING_SETS, m))
    return x, (np.sin(np.pi * x) + noise).T


def _predict(x: Array, y: Array, degree: int, at: Array) -> Array:
    # Chebyshev polynomials span the same curves as powers do, with less rounding error.
    return chebvander(at, degree) @ np.linalg.pinv(chebvander(x, degree)) @ y


def _fits(m: int, degree: int) -> Array:
    return _predict(*_training_sets(m), degree, GRID)


@cache
def _errors(m: int) -> tuple[Array, Array]:
    """The training and test errors of each degree, for the first training set."""
    x, samples = _training_sets(m)
    y = samples[:, 0]
    rng = np.random.default_rng(1)
    x_test = rng.uniform(-1, 1, 2000)
    y_test = np.sin(np.pi * x_test) + rng.normal(0, NOISE_SD, len(x_test))
    train, test = (
        np.array([np.mean((_predict(x, y, degree, at) - actual) ** 2) for degree in DEGREES])
        for at, actual in [(x, y), (x_test, y_test)]
    )
    return train, test


@cache
def _bias2_and_variance(m: int) -> tuple[Array, Array]:
    """Each degree's squared bias and variance, averaged over x."""
    every = [_fits(m, degree) for degree in DEGREES]
    bias2 = [np.mean((fits.mean(axis=1) - TRUTH) ** 2) for fits in every]
    return np.array(bias2), np.array([fits.var(axis=1).mean() for fits in every])
