"""Draw the figures that left a student's process as plain data, once for each distinct content.

The picture depends on that data alone, so no submission can change what another is shown.
"""

import base64
import hashlib
import warnings
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from grader.basics.files import write_whole
from grader.course.limits import IMAGES_PER_CELL
from grader.course.toolkit import SKETCH, draw_sketch
from grader.grading.run.notebook import Ran
from grader.grading.run.outputs import LEFT_OUT, Output

MOST_PER_NOTEBOOK = 3 * IMAGES_PER_CELL  # drawing here is not under the notebook's time limit


def draw_figures(cells: list[Ran], gallery: Path | None) -> None:
    left = MOST_PER_NOTEBOOK
    for cell in cells:
        for at, output in enumerate(cell.outputs):
            if output.format == SKETCH:
                left -= 1
                png = _png(output.data, gallery) if left >= 0 else ""
                drawn = Output("display", output.text, "image/png", png)
                cell.outputs[at] = drawn if png else Output("display", f"{output.text}\n{LEFT_OUT}")


@lru_cache(maxsize=256)
def _png(sketch: str, gallery: Path | None) -> str:
    if gallery is None:
        return _drawn(sketch)
    path = gallery / hashlib.sha256(sketch.encode()).hexdigest()
    with suppress(OSError):
        return path.read_text("ascii")
    png = _drawn(sketch)
    with suppress(OSError):  # the others can draw it too
        write_whole(path, png)
    return png


def _drawn(sketch: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return base64.b64encode(draw_sketch(sketch)).decode()
    except Exception:  # the data are the student's, and matplotlib refuses in many ways
        return ""
