import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

import lsqlib

pytestmark = pytest.mark.filterwarnings("error")
SIGMA, TAU = 0.3, 2.0


@pytest.fixture(params=[(15, 3), (3, 6), (4, 250)], ids=str)
def data(request):
    rng = np.random.default_rng(0)
    X = lsqlib.add_intercept(rng.normal(size=request.param))
    return X, rng.normal(size=len(X))


@pytest.mark.parametrize("free", [False, True])
def test_agrees_with_conditioning_the_joint_gaussian(data, free):
    X, y = data
    wide = 1e3  # stands in for the flat prior
    prior = np.diag([wide if free else TAU] + [TAU] * (X.shape[1] - 1)) ** 2
    of_y = X @ prior @ X.T + SIGMA**2 * np.eye(len(y))
    gain = np.linalg.solve(of_y, X @ prior).T
    covariance = prior - gain @ X @ prior
    evidence = multivariate_normal(cov=of_y).logpdf(y) + free * np.log(wide * (2 * np.pi) ** 0.5)

    belief = lsqlib.posterior(X, y, SIGMA, TAU, free_intercept=free)
    assert_allclose(belief.mean, gain @ y, atol=1e-3)
    assert_allclose(belief.covariance, covariance, rtol=1e-3, atol=1e-3)
    assert belief.log_evidence == pytest.approx(evidence, abs=1e-3)
    mean, sd = belief.predictive(2 * X)
    assert_allclose(mean, 2 * X @ belief.mean)
    assert_allclose(sd**2, 4 * np.diag(X @ belief.covariance @ X.T) + SIGMA**2)
    assert_allclose(belief.predictive(2 * X, noise=False)[1] ** 2, sd**2 - SIGMA**2)


def test_the_mean_is_ridge_and_samples_follow_the_covariance():
    X, y = lsqlib.polynomial_design([0, 1, 2, 4], 2), [1, 0, 2, 5]
    belief = lsqlib.posterior(X, y, SIGMA, TAU)
    assert_allclose(belief.mean, lsqlib.ridge(X, y, SIGMA**2 / TAU**2))
    assert_allclose(np.cov(belief.sample(20_000).T), belief.covariance, rtol=0.05)


def test_a_free_intercept_needs_its_column():
    with pytest.raises(ValueError, match="first column must be its column of ones"):
        lsqlib.posterior([[2, 1], [3, 1]], [1, 2], SIGMA, TAU)
