import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsqlib

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("kind", ["plain", "duplicate", "constant", "lone dummy", "wide", "empty"])
def test_errors_are_those_of_refitting_without_each_example(kind, intercept):
    rng = np.random.default_rng(0)
    x, Y = rng.normal(size=(12, 20 if kind == "wide" else 3)), rng.normal(size=(12, 2))
    extra = {"duplicate": x[:, 0], "constant": np.full(12, 0.1), "lone dummy": np.eye(12)[3]}
    x = np.column_stack([x, extra[kind]]) if kind in extra else x * (kind != "empty")
    weights, lams = np.append(0, rng.uniform(0.1, 5, 11)), [0, 1e-6, 0.5, 100]
    with warnings.catch_warnings(action="ignore", category=lsqlib.RankWarning):
        result = lsqlib.ridge_cv(x, Y, lams, intercept=intercept, weights=weights)
        for lam, error, theta in zip(lams, result.errors, result.thetas, strict=True):
            misses = [
                lsqlib.fit(x, Y, None, lam, intercept, weights * others).residuals[i]
                for i, others in enumerate(1 - np.eye(12))
            ]
            assert error == pytest.approx(np.average(np.square(misses), 0, weights).mean(), 1e-7)
            assert_allclose(theta, lsqlib.fit(x, Y, None, lam, intercept, weights).theta, atol=1e-8)


def test_x_may_hold_its_column_of_ones():
    rng = np.random.default_rng(0)
    X, y = lsqlib.add_intercept(rng.normal(size=(30, 4))), rng.normal(size=30)
    result = lsqlib.ridge_cv(X, y, [0.1, 10, 1000])
    assert_allclose(result.errors, lsqlib.ridge_cv(X[:, 1:], y, result.lams).errors)
    assert_allclose(result.model.theta, lsqlib.ridge(X, y, result.best_lam))


@pytest.mark.parametrize(
    ("m", "lams", "message"),
    [(3, [], "lams is empty"), (3, [1, -1], "lams must be 0 or more"), (1, [1], "two examples")],
)
def test_bad_input_is_named(m, lams, message):
    with pytest.raises(ValueError, match=message):
        lsqlib.ridge_cv(range(m), range(m), lams)
