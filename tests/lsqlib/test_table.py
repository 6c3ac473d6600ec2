import copy

import pytest

from lsqlib.table import Table


@pytest.fixture
def table():
    return Table({"name": ["<b>", "c", "d"], "mass": [1.5, 2, 3]}, {"mass": "g"})


@pytest.mark.parametrize(
    ("rows", "masses"), [(slice(2), [1.5, 2]), ([2, 0], [3, 1.5]), (1, [2]), ([], [])]
)
def test_rows_keep_their_units(table, rows, masses):
    assert table[rows].mass.tolist() == masses
    assert table[rows].label("mass") == "mass (g)"


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda t: t.weight, AttributeError, "columns are: name, mass"),
        (lambda t: t["weight"], KeyError, "columns are: name, mass"),
        (lambda t: t.label("weight"), KeyError, "columns are: name, mass"),
        (lambda t: t[["mass", "name"]], TypeError, r"\.matrix\('mass', 'name'\)"),
        (lambda t: t.matrix("name"), ValueError, "holds text"),
        (lambda t: t.matrix(), ValueError, "at least one column"),
        (lambda t: Table({"a": [1], "b": [1, 2]}), ValueError, "of one length"),
    ],
)
def test_misuse_is_explained(table, misuse, error, message):
    with pytest.raises(error, match=message):
        misuse(table)


def test_text_stays_text_in_html(table):
    assert "<td>&lt;b&gt;</td>" in table._repr_html_()


def test_a_table_can_be_copied(table):
    assert copy.deepcopy(table).mass.tolist() == [1.5, 2, 3]
