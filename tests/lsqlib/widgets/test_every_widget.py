"""Holds for every interactive figure in the package, with no list to keep up."""

import pytest

from lsqlib.widgets import discover

WIDGETS = discover()


@pytest.mark.parametrize("name", WIDGETS)
def test_each_control_changes_the_picture(name):
    widget = WIDGETS[name]
    still = widget.picture().png
    assert widget.picture().png == still, "the same settings must give the same picture"
    for key, control in widget.controls.items():
        ends = {control.values[0], control.values[-1]} - {control.start}
        pictures = {widget.picture(**{key: value}).png for value in ends}
        assert pictures - {still}, f"{key} changes nothing"
