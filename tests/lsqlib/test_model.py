"""Fits to the course's real data, beside statsmodels and scikit-learn."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.preprocessing import StandardScaler

import lsqlib
from lsqlib import datasets

pytestmark = pytest.mark.filterwarnings("error::lsqlib.LsqWarning")

TARGETS = {
    "king_county": "price",
    "longley": "employed",
    "engel": "food",
    "stack_loss": "loss",
    "penguins": "mass",
    "co2": "co2",
}


@pytest.fixture(params=TARGETS)
def data(request):
    table, target = getattr(datasets, request.param)(), TARGETS[request.param]
    names = [name for name in table.columns if name != target and table[name].dtype.kind == "f"]
    return table.matrix(*names), table[target]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [False, True])
def test_statistics_agree_with_statsmodels(data, intercept, weighted):
    x, y = data
    weights = 1 / y if weighted else np.ones(len(y))
    X = sm.add_constant(x) if intercept else x
    model = lsqlib.fit(x, y, intercept=intercept, weights=weights if weighted else None)
    peer = sm.WLS(y, X, weights).fit(method="qr")
    band = peer.get_prediction(X[:5], weights=weights[:5])
    influence = sm.OLS(peer.model.wendog, peer.model.wexog).fit().get_influence()
    pairs = [
        (model.theta, peer.params),
        (model.stderr, peer.bse),
        (model.covariance, peer.cov_params()),
        (model.t_values, peer.tvalues),
        (model.p_values, peer.pvalues),
        ([model.r2, model.adjusted_r2], [peer.rsquared, peer.rsquared_adj]),
        ([model.residual_sd**2, model.dof], [peer.scale, peer.df_resid]),
        (model.fitted, peer.fittedvalues),
        (model.theta_interval(0.9), peer.conf_int(0.1).T),
        (model.confidence_interval(x[:5]), band.conf_int().T),
        (model.prediction_interval(x[:5], weights=weights[:5]), band.conf_int(obs=True).T),
        (model.leverage, influence.hat_matrix_diag),
        (model.studentized_residuals, influence.resid_studentized_internal),
        (model.cooks_distance, influence.cooks_distance[0]),
    ]
    for ours, theirs in pairs:
        assert_allclose(ours, theirs, rtol=1e-5, atol=1e-200)
    assert_allclose(model.theta, peer.params, rtol=1e-9)


def test_fits_agree_with_scikit_learn(data):
    x, y = data
    for lam, peer in [(0, LinearRegression(tol=0)), (30, Ridge(30, solver="svd"))]:
        peer.fit(x, y, sample_weight=1 / y)
        model = lsqlib.fit(x, y, ridge=lam, weights=1 / y)
        assert_allclose(model.theta, [peer.intercept_, *peer.coef_], rtol=1e-8)
        assert model.r2 == pytest.approx(peer.score(x, y, 1 / y))


def test_standardized_ridge_and_ridge_cv_agree_with_scikit_learn(data):
    x, y = data
    z, lams = StandardScaler().fit_transform(x), np.logspace(-3, 3, 13)
    peer = RidgeCV(lams, store_cv_results=True).fit(z, y)
    result = lsqlib.ridge_cv(x, y, lams, standardize=True)
    assert_allclose(result.errors, peer.cv_results_.mean(axis=0), rtol=1e-8)
    assert result.best_lam == peer.alpha_
    assert_allclose(result.model.predict(x), peer.predict(z), rtol=1e-7)
    assert np.mean(result.model.loo_residuals**2) == pytest.approx(result.errors.min())


def test_trend_and_seasons_of_co2():
    co2 = datasets.co2()
    t = co2.year - 1980
    X = np.column_stack([t**0, t, t**2, np.sin(2 * np.pi * t), np.cos(2 * np.pi * t)])
    model = lsqlib.fit(co2.year, co2.co2, basis=lsqlib.polynomial(2) + lsqlib.fourier(1))
    peer = sm.OLS(co2.co2, X).fit()
    assert model.names == ["intercept", "x", "x^2", "sin1(x)", "cos1(x)"]
    assert_allclose(model.predict(co2.year), peer.fittedvalues, rtol=1e-12)
    assert_allclose(model.stderr[2:], peer.bse[2:], rtol=1e-10)
