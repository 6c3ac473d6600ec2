"""Turns a function that draws a figure into an interactive figure."""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any

import ipywidgets
from IPython.display import DisplayHandle, display
from matplotlib.figure import Figure

from lsqlib.plots import Picture
from lsqlib.widgets.controls import Control

Frame = tuple[Figure, str]
"""A figure and its alt text."""


class Widget:
    """An interactive figure. Call it to display it; keywords set where the controls start."""

    def __init__(self, draw: Callable[..., Frame], controls: dict[str, Control]) -> None:
        update_wrapper(self, draw)
        self.draw = draw
        self.controls = controls

    def picture(self, **settings: Any) -> Picture:
        """One redraw. Controls that are not named keep their starting values."""
        return Picture(*self.draw(**self._complete(settings)))

    def __call__(self, **settings: Any) -> None:
        live = {
            name: self.controls[name].build(value)
            for name, value in self._complete(settings).items()
        }
        # The picture is an ordinary output that is updated in place, not part of the widget.
        # So the notebook stores it, and it is still there when the kernel is gone.
        output = DisplayHandle()

        def current() -> Picture:
            return self.picture(**{name: control.value for name, control in live.items()})

        for control in live.values():
            control.observe(lambda _: output.update(current()), names="value")
        panel = ipywidgets.Box(list(live.values()), layout={"flex_flow": "row wrap"})
        labels = "; ".join(control.label for control in self.controls.values())
        stand_in = {"text/plain": f"Run this cell to get the controls: {labels}"}
        display(panel._repr_mimebundle_() | stand_in, raw=True)
        output.display(current())

    def _complete(self, settings: dict[str, Any]) -> dict[str, Any]:
        if unknown := sorted(settings.keys() - self.controls.keys()):
            raise TypeError(f"no control {unknown[0]!r}; there are: {', '.join(self.controls)}")
        return {
            name: control.find(settings.get(name, control.start))
            for name, control in self.controls.items()
        }


def interactive(**controls: Control) -> Callable[[Callable[..., Frame]], Widget]:
    """Decorate a function that takes one value per control and returns (figure, alt text)."""
    return lambda draw: Widget(draw, controls)
