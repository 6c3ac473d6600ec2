from fractions import Fraction

import numpy as np
import pytest

from lsqlib.engine import extended

exact = np.frompyfunc(Fraction, 1, 1)


def test_sums_and_products_lose_nothing():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 200)) * 10.0 ** rng.integers(-20, 20, (2, 200))
    assert (sum(map(exact, extended.two_sum(a, b))) == exact(a) + exact(b)).all()
    assert (sum(map(exact, extended.two_product(a, b))) == exact(a) * exact(b)).all()


@pytest.mark.parametrize("terms", [1, 7, 4095])
def test_matmul_has_26_digits_even_when_every_term_is_large(terms):
    rng = np.random.default_rng(terms)
    A, B = rng.uniform(0.99, 1, (2, terms)), rng.uniform(-1, -0.99, (terms, 2))
    A_low, B_low = 1e-17 * rng.normal(size=A.shape), 1e-17 * rng.normal(size=B.shape)
    truth = (exact(A) + exact(A_low)) @ (exact(B) + exact(B_low))
    error = sum(map(exact, extended.matmul(A, A_low, B, B_low))) - truth
    assert abs(error / truth).max() < 1e-26
