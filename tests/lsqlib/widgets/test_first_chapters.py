"""The figures of chapters 01 and 02 show the numbers that their lessons work out by hand."""

import numpy as np
import pytest

from lsqlib.widgets import hypotheses, matrices


def test_the_star_can_be_reached():
    assert "got it" in matrices.combination.picture(a=-1, b=2).alt
    assert "got it" not in matrices.combination.picture().alt


def test_the_floor_of_the_house_ends_at_the_first_column():
    fig, _ = matrices.moving_the_plane.draw(a11=2, a21=0.5, a12=-1, a22=1)
    assert fig.axes[0].patches[1].get_xy()[1].tolist() == [2, 0.5]


def test_the_lit_entry_is_worked_out():
    assert "1 × 200 + 852 × 0.1 = 285.2" in hypotheses.product.picture(row=4, column=2).alt


def test_squared_residuals_are_square_on_the_screen():
    fig, alt = hypotheses.fit_by_hand.draw(intercept=-40, slope=0.25)
    (ax,) = fig.axes
    ax.apply_aspect()
    assert "J = 1,030" in alt
    np.testing.assert_allclose([box.get_height() for box in ax.patches], [26, 82, 28.5, -5])
    for box in ax.patches:
        on_screen = box.get_window_extent()
        assert abs(on_screen.width) == pytest.approx(abs(on_screen.height))
