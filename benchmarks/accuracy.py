"""Correct digits in the worst coefficient of NIST's certified problems, with default settings."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression

import lsqlib
from benchmarks.measure import Row, show

NIST = Path(__file__).resolve().parents[2] / "shared" / "nist" / "nist.json"


def measure() -> Iterator[Row]:
    if not NIST.exists():
        print(
            "NIST's data are not in ../shared/nist, so accuracy is not measured.", file=sys.stderr
        )
        return
    for case in json.loads(NIST.read_text(encoding="utf-8")):
        x, y, truth = (np.array(case[key], dtype=float) for key in ("x", "y", "coef"))
        intercept, is_polynomial = case["intercept"], case["model"] == "polynomial"
        basis = lsqlib.polynomial(case["degree"]) if is_polynomial else None
        columns = x.reshape(len(y), -1)
        if is_polynomial:
            columns = columns ** np.arange(1, case["degree"] + 1)
        X = np.column_stack([np.ones(len(y)), columns]) if intercept else columns
        peer = LinearRegression(fit_intercept=intercept).fit(columns, y)
        ours, numpys, scikits = (
            lsqlib.correct_digits(theta, truth)
            for theta in (
                lsqlib.fit(x, y, basis=basis, intercept=intercept).theta,
                np.linalg.lstsq(X, y)[0],
                np.append([peer.intercept_] * intercept, peer.coef_),
            )
        )
        detail = f"np.linalg.lstsq {numpys:.1f}; LinearRegression {scikits:.1f}"
        yield Row(f"fit, {case['name']}", ours, "digits", detail, at_least=13)


if __name__ == "__main__":
    sys.exit(not show(measure()))
