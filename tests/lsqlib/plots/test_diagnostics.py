import numpy as np
import pytest

import lsqlib
from lsqlib.plots import diagnostics


@pytest.fixture
def shown(monkeypatch):
    figures = []
    monkeypatch.setattr(diagnostics, "show", lambda fig, alt: figures.append((fig.axes[0], alt)))
    return figures


def test_the_local_mean_reveals_a_missing_square(shown):
    x = np.linspace(0, 1, 100)
    diagnostics.residuals(lsqlib.fit(x, np.column_stack([x, x**2])), target=1, unit="kg")
    ax, _ = shown[0]
    means = ax.lines[-1].get_ydata()
    assert means[0] > 0 > means[5] and means[-1] > 0
    assert ax.get_ylabel() == "residual (kg)"


def test_the_most_influential_row_is_labelled_first(shown):
    diagnostics.leverage(lsqlib.fit([0, 1, 2, 3, 20, 4], [0, 1, 2, 3, 0, 4]))
    ax, alt = shown[0]
    assert ax.texts[0].get_text() == "row 4"
    assert "Rows 4, " in alt
