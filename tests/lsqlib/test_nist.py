"""NIST's eleven certified linear problems."""

import json
from pathlib import Path

import numpy as np
import pytest

import lsqlib

NIST = Path(__file__).resolve().parents[3] / "shared" / "nist" / "nist.json"
NAMES = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NAMES += [f"Wampler{k}" for k in range(1, 6)]

pytestmark = [
    pytest.mark.skipif(not NIST.exists(), reason="NIST's data are not in ../shared/nist"),
    pytest.mark.filterwarnings("error"),
]


@pytest.mark.parametrize("copies", [1, 1000], ids=["as given", "repeated"])
@pytest.mark.parametrize("name", NAMES)
def test_fit_has_the_certified_digits(name, copies):
    case = next(c for c in json.loads(NIST.read_text(encoding="utf-8")) if c["name"] == name)
    basis = lsqlib.polynomial(case["degree"]) if case["model"] == "polynomial" else None
    x, y = np.tile(case["x"], (copies, 1)), np.tile(case["y"], copies)
    model = lsqlib.fit(x, y, basis=basis, intercept=case["intercept"])

    def digits(values, key):
        return lsqlib.correct_digits(values, np.array(case[key], dtype=float))

    assert digits(model.theta, "coef") >= 13
    assert digits(model.r2, "r2") >= 10
    if copies == 1:
        assert digits(model.stderr, "stderr") >= 10
        assert digits(model.residual_sd, "residual_sd") >= 10
