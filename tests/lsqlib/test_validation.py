import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lsqlib

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("kind", ["plain", "outlier", "collinear"])
@pytest.mark.parametrize(
    ("lam", "intercept", "standardize"),
    [(0, True, False), (0, False, False), (3, True, False), (3, True, True), (3, False, True)],
)
def test_errors_agree_with_scikit_learn(kind, lam, intercept, standardize):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(53, 3)) * [1, 10, 100] + 5, rng.normal(size=53)
    if kind == "outlier":
        x[20, 0] = 1e7
    if kind == "collinear":
        x[:, 2] = x[:, 0] + 1e-7 * x[:, 2]
    scaler = StandardScaler(with_mean=False, with_std=standardize)
    peer = make_pipeline(scaler, Ridge(lam, fit_intercept=intercept, solver="svd"))
    theirs = {"cv": lsqlib.k_fold(53, 4), "scoring": "neg_mean_squared_error"}
    ours = {"ridge": lam, "intercept": intercept, "standardize": standardize, "k": 4}

    scores = model_selection.cross_validate(peer, x, y, return_train_score=True, **theirs)
    result = lsqlib.cross_validate(x, y, **ours)
    assert_allclose(result.train_errors, -scores["train_score"], rtol=1e-7)
    assert_allclose(result.validation_errors, -scores["test_score"], rtol=1e-7)

    _, train, held = model_selection.learning_curve(peer, x, y, train_sizes=[8, 20, 39], **theirs)
    curve = lsqlib.learning_curve(x, y, sizes=[8, 20, 39], **ours)
    assert_allclose(curve.train_errors, -train.mean(axis=1), rtol=1e-6)
    assert_allclose(curve.validation_errors, -held.mean(axis=1), rtol=1e-6)


@pytest.mark.parametrize("degree", [0, 3, 12])
def test_one_fold_per_example_is_leave_one_out(degree):
    rng = np.random.default_rng(0)
    x, y, basis = rng.random(100), rng.normal(size=100), lsqlib.polynomial(degree)
    result = lsqlib.cross_validate(x, y, basis, k=100, shuffle=False)
    assert_allclose(result.validation_errors, lsqlib.fit(x, y, basis).loo_residuals ** 2, 1e-7)


def test_default_sizes_can_all_be_fitted_and_smaller_ones_warn_once():
    x, basis = np.linspace(0, 1, 25), lsqlib.polynomial(4)
    assert_array_equal(lsqlib.learning_curve(x, x**5, basis).sizes[[0, -1]], [5, 20])
    with pytest.warns(lsqlib.RankWarning, match="5 of the 10 fits") as caught:
        lsqlib.learning_curve(x, x**5, basis, sizes=[2, 10])
    assert len(caught) == 1
    with pytest.raises(ValueError, match="sizes must be whole numbers from 1 to 20"):
        lsqlib.learning_curve(x, x, sizes=[0.5, 1])


@pytest.mark.parametrize("shuffle", [True, False])
def test_folds_hold_each_row_out_once(shuffle):
    folds = lsqlib.k_fold(11, 3, shuffle=shuffle)
    assert sorted(np.concatenate([held for _, held in folds])) == list(range(11))
    assert all(sorted([*train, *held]) == list(range(11)) for train, held in folds)
    with pytest.raises(ValueError, match="k is 12, but there are only 11"):
        lsqlib.k_fold(11, 12)


def test_splits_keep_rows_paired_and_frames_as_frames():
    frame = pd.DataFrame({"a": range(10)})
    parts = lsqlib.train_validation_test_split(frame, 2 * np.arange(10), 0.3, 0.1)
    assert [len(part) for part in parts] == [6, 3, 1] * 2
    assert sorted(pd.concat(parts[:3]).a) == list(range(10))
    assert_array_equal(2 * pd.concat(parts[:3]).a, np.concatenate(parts[3:]))
    with pytest.raises(ValueError, match="test_fraction must be a number between 0 and 1"):
        lsqlib.train_test_split(frame, frame.a, 20)
