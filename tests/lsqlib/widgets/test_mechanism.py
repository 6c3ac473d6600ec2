import ipywidgets
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

from lsqlib.plots import figure
from lsqlib.widgets import Choice, Slider, Toggle, interactive

VIEW = "application/vnd.jupyter.widget-view+json"


@interactive(
    slope=Slider("slope", np.linspace(-1, 1, 21), start=0.3),
    colour=Choice("colour", ["red", "blue"]),
    grid=Toggle("grid"),
)
def line(slope, colour, grid):
    fig, ax = figure()
    ax.plot([0, 1], [0, slope], color=colour)
    return fig, f"{slope} {colour} {grid}"


@pytest.fixture
def published(monkeypatch):
    messages = []
    publisher = InteractiveShell.instance().display_pub
    monkeypatch.setattr(publisher, "publish", lambda **message: messages.append(message))
    yield messages
    InteractiveShell.clear_instance()


def test_the_still_is_an_output_of_its_own(published):
    line(colour="blue")
    controls, still = (message["data"] for message in published)
    assert controls["text/plain"] == "Run this cell to get the controls: slope; colour; grid"
    assert "image/png" not in controls
    assert VIEW not in still
    assert 'alt="0.3 blue False"' in still["text/html"]


@pytest.mark.parametrize(
    ("position", "value", "alt"),
    [(0, -1.0, "-1.0 red False"), (1, "blue", "0.3 blue False"), (2, True, "0.3 red True")],
)
def test_moving_a_control_replaces_the_picture(published, position, value, alt):
    line()
    model_id = published[0]["data"][VIEW]["model_id"]
    panel = ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{model_id}", None)
    panel.children[position].value = value
    _, still, update = published
    assert update["update"]
    assert update["transient"] == still["transient"]
    assert update["data"]["text/plain"] == f"Figure: {alt}"


def test_a_slider_starts_at_its_nearest_position():
    assert line.picture(slope=0.52).alt == "0.5 red False"


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"slop": 1}, TypeError, "there are: slope, colour, grid"),
        ({"slope": 7}, ValueError, "runs from -1 to 1"),
        ({"colour": "pink"}, ValueError, "choose from"),
    ],
)
def test_bad_settings_are_explained(settings, error, message):
    with pytest.raises(error, match=message):
        line(**settings)
