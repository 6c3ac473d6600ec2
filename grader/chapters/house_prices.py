"""Score a model of house prices on sales whose prices it was not given.

The table is public, so each deal disguises it. Measurements are blurred, so that no row matches
the table exactly. Prices follow a market of the deal's own, so that a model fitted beforehand
predicts the wrong ones. Prices that were looked up all the same are too good, and are refused.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from grader.checks.compare import as_numbers
from grader.checks.exercise import Case, Exercise
from grader.exercises.draws import Array
from lsqlib import datasets

Model = Callable[[Array, Array, Array], Array]

KNOWN = 3000  # the assignment shows these first rows; test houses come from the others
TRAINING, TEST = 1500, 1800
SIZE, LOT, BASEMENT, NEIGHBOUR_SIZE, GRADE, LAT, LONG = 0, 1, 2, 3, 7, 12, 13

# A model's error, as a share of its baseline's, varies by up to about 0.01 from deal to deal.
# Graded deals ask for this much less, so that a pass on the visible one is not lost to luck.
GRACE = 0.03
# The best honest models that we know of have a log error of about 0.175.
TOO_GOOD = 0.15
# Sound models miss no test house by a factor of more than about 4.
WILD = 10


def with_log_areas(X: Array) -> Array:
    logged = X.copy()
    logged[:, [SIZE, LOT, NEIGHBOUR_SIZE]] = np.log(X[:, [SIZE, LOT, NEIGHBOUR_SIZE]])
    return logged


def fit_log_prices(F_train: Array, y_train: Array, F_test: Array, lam: float = 0.0) -> Array:
    """Prices from a ridge fit of log price to the features, with a free intercept."""
    centre, target = F_train.mean(axis=0), np.log(y_train)
    F = F_train - centre
    slopes = np.linalg.solve(F.T @ F + lam * np.eye(len(centre)), F.T @ target)
    return np.exp(target.mean() + (F_test - centre) @ slopes)


def simple_baseline(X_train: Array, y_train: Array, X_test: Array) -> Array:
    F_train, F_test = (with_log_areas(X)[:, [SIZE, GRADE]] for X in (X_train, X_test))
    return fit_log_prices(F_train, y_train, F_test)


def linear_baseline(X_train: Array, y_train: Array, X_test: Array) -> Array:
    return fit_log_prices(with_log_areas(X_train), y_train, with_log_areas(X_test))


def rms_log_error(prices: Array, predicted: Array) -> float:
    return float(np.sqrt(np.mean(np.log(predicted / prices) ** 2)))


@dataclass(frozen=True)
class HeldBack:
    """The part of a deal that only the judge sees."""

    prices: Array
    grace: float
    errors: dict[Model, float] = field(default_factory=dict)  # of the baselines, once known


# Filed under the test houses. The arguments hold no trace of it, so they are safe to hand over.
_held_back: dict[int, HeldBack] = {}


def held_back(X_test: Array) -> HeldBack:
    if (found := _held_back.get(hash(X_test.tobytes()))) is None:
        raise RuntimeError("These test houses were not dealt by this process.")
    return found


def deal(rng: np.random.Generator, m: int, grace: float = GRACE) -> tuple[Array, Array, Array]:
    """X_train and y_train for m houses, and X_test, all in disguise."""
    houses = datasets.king_county()
    X = _blurred(rng, houses.matrix(*houses.columns[1:]))
    # A fit of log price that has an intercept and the grade absorbs this market exactly.
    currency, per_grade = rng.choice([-1, 1], 2) * rng.uniform([0.6, 0.1], [1.0, 0.15])
    prices = (houses.price * np.exp(currency + per_grade * (houses.grade - 7.5))).round(1)
    train, others = rng.permutation(KNOWN)[:m], KNOWN + rng.permutation(len(X) - KNOWN)
    # One house beyond the training range could sink a sound polynomial, by luck alone.
    within = (X[others] >= X[train].min(axis=0)) & (X[others] <= X[train].max(axis=0))
    test = others[within.all(axis=1)][:TEST]
    _held_back[hash(X[test].tobytes())] = HeldBack(prices[test], grace)
    return X[train], prices[train], X[test]


def _blurred(rng: np.random.Generator, X: Array) -> Array:
    areas, place = [SIZE, LOT, BASEMENT, NEIGHBOUR_SIZE], [LAT, LONG]
    X[:, areas] = (X[:, areas] * rng.uniform(0.98, 1.02, (len(X), 4))).round()
    X[:, place] = (X[:, place] + rng.uniform(-0.001, 0.001, (len(X), 2))).round(4)
    return X


def beats(baseline: Model, by: float) -> Callable[..., str]:
    """An `accept` for predictions whose log error is below the baseline's by this fraction."""

    def accept(result: Any, X_train: Array, y_train: Array, X_test: Array) -> str:
        predicted, held = as_numbers(result), held_back(X_test)
        if predicted is None or predicted.shape != held.prices.shape:
            found = "is not an array" if predicted is None else f"has shape {predicted.shape}"
            return f"Your result {found}. It needs one price per test house: ({len(X_test)},)."
        if np.isnan(predicted).any():
            return "Some of your prices are nan."
        if predicted.min() < 0:
            return (
                "Some of your prices are below zero, so they have no log error. A fit to the log "
                "of the price, turned back with np.exp, is never negative."
            )
        if predicted.min() == 0 or predicted.max() == np.inf:
            return "Some of your prices are zero or infinite." + _why_wild(held.prices, predicted)
        if _error_without_disguise(held.prices, predicted, X_test) < TOO_GOOD:
            return (
                "Your predictions follow the test prices more closely than these columns allow, "
                "so those prices have leaked into your model. Learn from the arguments alone."
            )
        if baseline not in held.errors:
            held.errors[baseline] = rms_log_error(held.prices, baseline(X_train, y_train, X_test))
        error, to_beat = rms_log_error(held.prices, predicted), held.errors[baseline]
        needed = to_beat * (1 - by + held.grace)
        if error <= needed:
            return ""
        return (
            f"Your log error on the test houses is {error:.4f}. The baseline's is {to_beat:.4f}, "
            f"so this step needs {needed:.4f} or less." + _why_wild(held.prices, predicted)
        )

    return accept


def _why_wild(prices: Array, predicted: Array) -> str:
    """A likely cause, if some predictions are far worse than a dull model's would be."""
    count = np.count_nonzero((predicted > WILD * prices) | (predicted < prices / WILD))
    if not count:
        return ""
    found = f" You miss {count} of the houses by a factor of more than {WILD}."
    if count > len(prices) / 20:
        return found + (
            " See that both sets of houses get the same features: any centres, means and standard "
            "deviations must come from the training houses."
        )
    return found + (
        " That is overfitting: a high power, or a bump that covers hardly a training house, can "
        "run wild on a new one. Use fewer or wider bumps, or ridge. Do not standardise bumps, "
        "which magnifies the empty ones."
    )


def _error_without_disguise(prices: Array, predicted: Array, X_test: Array) -> float:
    """The log error once the best currency and price of a grade have been allowed for."""
    misses, grades = np.log(predicted / prices), X_test[:, GRADE] - X_test[:, GRADE].mean()
    return float(np.std(misses - grades * (grades @ misses) / (grades @ grades)))


class ProjectStep(Exercise):
    """A step of the project. All steps show the same deal, and it allows no grace."""

    @cached_property
    def visible_cases(self) -> list[Case]:
        return [self.case(deal(np.random.default_rng(0), TRAINING, grace=0.0))]


def step(name: str, answer: Model, baseline: Model, by: float, **teaching: Any) -> ProjectStep:
    """An exercise that any honest model passes if it beats `baseline` by the fraction `by`."""
    return ProjectStep(
        name,
        answer,
        deal,
        sizes=[TRAINING],
        accept=beats(baseline, by),
        allowed=["lsqlib"],
        off_limits=["lsqlib.datasets.king_county", "lsqlib.datasets.known_houses"],
        **teaching,
    )
