import numpy as np
import pytest
import statsmodels.datasets as peer

from lsqlib import datasets


@pytest.mark.parametrize(
    ("load", "original"),
    [
        (datasets.longley, peer.longley),
        (datasets.engel, peer.engel),
        (datasets.stack_loss, peer.stackloss),
    ],
)
def test_small_sets_equal_their_source(load, original):
    table = load()
    expected = original.load_pandas().data.to_numpy()
    np.testing.assert_allclose(table.matrix(*table.columns), expected, rtol=1e-14)


def test_co2_keeps_every_reading_in_its_own_year():
    table, expected = datasets.co2(), peer.co2.load_pandas().data.dropna()
    np.testing.assert_array_equal(table.co2, expected.co2)
    np.testing.assert_array_equal(np.floor(table.year), expected.index.year)
    assert (np.diff(table.year) > 0).all()


def test_king_county_is_complete_and_priced_in_thousands():
    houses = datasets.king_county()
    assert houses.matrix(*houses.columns).shape == (5000, 15)
    assert np.isfinite(houses.matrix(*houses.columns)).all()
    assert 400 < np.median(houses.price) < 500


def test_penguins_have_the_published_counts():
    species, counts = np.unique(datasets.penguins().species, return_counts=True)
    assert species.tolist() == ["Adelie", "Chinstrap", "Gentoo"]
    assert counts.tolist() == [146, 68, 119]


def test_changing_a_table_does_not_change_the_next():
    first = datasets.four_houses()
    first.size[:] = 0
    first.units["size"] = "m²"
    second = datasets.four_houses()
    assert second.size.tolist() == [2104, 1416, 1534, 852]
    assert second.label("size") == "size (ft²)"
