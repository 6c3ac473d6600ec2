"""The warm-up: five small functions in plain Python, for trying out `check` and `hint`."""

from functools import cache

import numpy as np

import lsqlib
from grader.exercises import Exercise
from grader.exercises.draws import Array

# A hypothesis


def _estimate_price(size: float, base: float, rate: float) -> float:
    return base + rate * size


def _house_and_line(rng: np.random.Generator, m: int) -> tuple[int, int, float]:
    return 100 * int(rng.integers(6, 40)), int(rng.integers(20, 90)), int(rng.integers(1, 5)) / 10


estimate_price = Exercise(
    "estimate_price",
    _estimate_price,
    _house_and_line,
    examples=[(1500, 50, 0.2)],
    section="Learning from examples with answers",
    hints=[
        "Every house starts at the base price, and each square foot adds the rate to it.",
        "Multiply with `*`, and hand the result back with `return`.",
        "Replace the `raise` line with `return base + …`, keeping its indentation.",
    ],
)


@estimate_price.also_right
def in_two_steps(size: float, base: float, rate: float) -> float:
    price = size * rate
    price += base
    return price


@estimate_price.mistake("That is what the square feet add. The base price is missing.")
def base_missing(size: float, base: float, rate: float) -> float:
    return rate * size


@estimate_price.mistake(
    "You multiply the size by the base. It is the rate that is per square foot."
)
def base_and_rate_swapped(size: float, base: float, rate: float) -> float:
    return rate + base * size


@estimate_price.mistake(
    "You have typed in the example's 50 and 0.2. Use `base` and `rate`, so that your function "
    "works for any line."
)
def numbers_typed_in(size: float, base: float, rate: float) -> float:
    return 50 + 0.2 * size


# Kinds of task


def _kinds_of_task() -> dict[str, str]:
    return {"news": "unsupervised", "postcode": "classification", "rainfall": "regression"}


kinds_of_task = Exercise(
    "kinds_of_task",
    _kinds_of_task,
    section="Learning without answers",
    hints=[
        "Ask first whether the examples come with answers. If not, the task is unsupervised.",
        "If they do, is the answer a quantity, or one of a few kinds? Being nearly right makes "
        "sense only for a quantity.",
    ],
)


@kinds_of_task.also_right
def in_capitals() -> dict[str, str]:
    return {"news": "Unsupervised", "rainfall": "Regression", "postcode": "Classification"}


@kinds_of_task.mistake(
    "Look again at 'postcode'. Digits look like quantities, but is reading a 7 as an 8 any "
    "better than reading it as a 1?",
    spot=lambda kinds: kinds["postcode"].strip().lower() == "regression",
)
def digits_as_quantities() -> dict[str, str]:
    return {"rainfall": "regression", "postcode": "regression", "news": "unsupervised"}


@kinds_of_task.mistake(
    "Look again at 'news'. Classification learns from examples whose kinds are given. Has "
    "anybody labelled these articles?",
    spot=lambda kinds: kinds["news"].strip().lower() == "classification",
)
def groups_as_classes() -> dict[str, str]:
    return {"rainfall": "regression", "postcode": "classification", "news": "classification"}


# One move of k-means


def _nearer_centre(x: float, first: float, second: float) -> float:
    return first if abs(x - first) < abs(x - second) else second


def _point_and_centres(rng: np.random.Generator, m: int) -> tuple[int, int, int]:
    while True:
        x, first, second = rng.integers(0, 10 * m, size=3).tolist()
        if abs(x - first) != abs(x - second):
            return x, first, second


nearer_centre = Exercise(
    "nearer_centre",
    _nearer_centre,
    _point_and_centres,
    examples=[(4, 3, 9), (7, 3, 9), (4, 9, 3), (7, 9, 3)],
    section="Clustering",
    hints=[
        "Work out the distance from x to each centre, and compare the two.",
        "A distance is never negative: from x to the first centre it is `abs(x - first)`.",
        "`if` the first distance is the smaller, return `first`. Otherwise return `second`.",
    ],
)


@nearer_centre.also_right
def by_min(x: float, first: float, second: float) -> float:
    return min(first, second, key=lambda centre: (x - centre) ** 2)


@nearer_centre.mistake(
    "You always choose the larger centre. A negative difference counts as small, however far "
    "away the centre is: a distance needs `abs`."
)
def signed_distances(x: float, first: float, second: float) -> float:
    return first if x - first < x - second else second


@nearer_centre.mistake("You always choose the smaller centre. Compare distances, using `abs`.")
def smaller_centre(x: float, first: float, second: float) -> float:
    return first if first - x < second - x else second


@nearer_centre.mistake("That is the distance to the nearer centre. Return the centre itself.")
def distance_returned(x: float, first: float, second: float) -> float:
    return min(abs(x - first), abs(x - second))


@nearer_centre.mistake("You choose the centre that is further away. Look at your comparison.")
def further_centre(x: float, first: float, second: float) -> float:
    return first if abs(x - first) > abs(x - second) else second


# How wrong a hypothesis is


def _typical_miss(predictions: list[float], prices: list[float]) -> float:
    return float(np.mean(np.abs(np.subtract(predictions, prices))))


@cache
def _sales() -> Array:
    return lsqlib.datasets.king_county().matrix("size", "price")


def _real_sales(rng: np.random.Generator, m: int) -> tuple[list[float], list[float]]:
    sizes, prices = _sales()[rng.integers(len(_sales()), size=m)].T
    return (50 + 0.2 * sizes).round(1).tolist(), prices.tolist()


typical_miss = Exercise(
    "typical_miss",
    _typical_miss,
    _real_sales,
    examples=[([350, 250], [380, 240])],
    section="Learning from examples with answers",
    hints=[
        "Add up the misses in a loop, then divide by how many there are.",
        "`abs(-30)` is 30, and `len(prices)` counts the houses.",
        "Inside `for i in range(len(prices)):`, add `abs(predictions[i] - prices[i])` to a total.",
    ],
)


@typical_miss.also_right
def by_zipping(predictions: list[float], prices: list[float]) -> float:
    return sum(abs(y - h) for h, y in zip(predictions, prices, strict=True)) / len(prices)


@typical_miss.mistake(
    "Misses that are too high cancel those that are too low. Make each one positive before you "
    "add it.",
    spot=lambda miss, h, y: bool(np.isclose(abs(miss), abs(np.mean(h) - np.mean(y)))),
)
def misses_cancel(predictions: list[float], prices: list[float]) -> float:
    return (sum(predictions) - sum(prices)) / len(prices)


@typical_miss.mistake("That is the total of the misses. An average divides by how many there are.")
def total_miss(predictions: list[float], prices: list[float]) -> float:
    return sum(abs(predictions[i] - prices[i]) for i in range(len(prices)))


@typical_miss.mistake("Only the first house counts. Is `return` indented inside your loop?")
def first_miss_only(predictions: list[float], prices: list[float]) -> float:
    return abs(predictions[0] - prices[0]) / len(prices)


@typical_miss.mistake("Only the last house counts. Add each miss to the total, with `+=`.")
def last_miss_only(predictions: list[float], prices: list[float]) -> float:
    return abs(predictions[-1] - prices[-1]) / len(prices)


# The cocktail party, with the blend known


def _first_voice(left: float, right: float) -> float:
    return float(lsqlib.solve([[1, 0.5], [0.5, 1]], [left, right])[0])


def _two_readings(rng: np.random.Generator, m: int) -> tuple[float, float]:
    a, b = rng.integers(1, 10 * m, size=2).tolist()
    return a + b / 2, a / 2 + b


first_voice = Exercise(
    "first_voice",
    _first_voice,
    _two_readings,
    examples=[(5, 4)],
    section="The cocktail-party problem",
    hints=[
        "You have two equations and two unknowns. Combine the equations so that b drops out.",
        "Half of `right` holds exactly as much of b as `left` does. Subtract it.",
        "`left - right / 2` equals a − a/4. What must you divide that by to get a?",
    ],
)


@first_voice.also_right
def from_sum_and_difference(left: float, right: float) -> float:
    return (left + right) / 3 + (left - right)


@first_voice.mistake("You have removed b, but some of a went with it. How much of a is left?")
def not_rescaled(left: float, right: float) -> float:
    return left - right / 2


@first_voice.mistake("That is the second voice, b. The first is the louder one on the left.")
def second_voice(left: float, right: float) -> float:
    return (right - left / 2) / 0.75


@first_voice.mistake("`left - right` is a/2 − b/2, which still holds b. Subtract less of `right`.")
def plain_difference(left: float, right: float) -> float:
    return left - right
