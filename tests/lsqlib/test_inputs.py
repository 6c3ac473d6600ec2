import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lsqlib

FRAME = pd.DataFrame({"a": [1.0, 2, 4, 8], "b": [30.0, 10, 20, 50]})
Y = pd.Series([1.0, 3, 2, 5])
RAGGED = [[1], [2, 3]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lsqlib.normal_equations(FRAME, Y[::-1]), "X and y .* different orders"),
        (lambda: lsqlib.train_test_split(FRAME, Y[::-1]), "X and y .* different orders"),
        (lambda: lsqlib.r_squared(Y, Y[::-1]), "y and predictions .* different orders"),
        (lambda: lsqlib.standardize(FRAME, FRAME[["b"]]), "X_test lacks .*'a'"),
        (lambda: lsqlib.k_fold(9, seed="a"), "seed must be"),
        (lambda: lsqlib.descend(FRAME, Y, seed=-1), "seed must be"),
        (lambda: lsqlib.numerical_gradient(3, [1]), "f must be a function"),
        (lambda: lsqlib.custom("sqrt"), "function must be a function"),
        (lambda: lsqlib.gaussian(RAGGED, 1), "centers has rows of different"),
        (lambda: lsqlib.ridge_cv(FRAME, Y, RAGGED), "lams has rows of different"),
        (lambda: lsqlib.correct_digits([1], RAGGED), "truth has rows of different"),
        (lambda: lsqlib.posterior([[1]], [1], 1e100, 1e-100), "sigma / tau"),
    ],
)
def test_bad_input_names_the_argument(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_scaling_matches_columns_by_name():
    assert_array_equal(*lsqlib.standardize(FRAME, FRAME[["b", "a"]]))


def test_a_large_fit_with_a_basis_outlives_changes_to_its_data():
    x, y = np.random.default_rng(0).normal(size=(2, 12_000))
    expected = y - np.polynomial.Polynomial.fit(x, y, 2)(x)
    model = lsqlib.fit(x, y, lsqlib.polynomial(2))
    x[:], y[:] = 0, 0
    assert_allclose(model.residuals, expected, atol=1e-12)
