"""A figure leaves the student's process as data, and is drawn once for each distinct content."""

import base64
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from grader.commands.grade import task_for
from grader.course.folder import Course
from grader.course.toolkit import SKETCH
from grader.grading import figures
from grader.grading.run.launcher import Launcher
from grader.grading.worker import Worker
from lsqlib import plots
from tests.grader.in_process import RIGHT

DRAW = "from lsqlib import plots\nplots.lines([0, 1, 2], {{'a': {}}}, alt='A hill.', title={!r})"


def pictures(week, student):
    images = BeautifulSoup(week.feedback(student), "html.parser").select("img")
    return [base64.b64decode(image["src"].partition(",")[2]) for image in images]


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


def test_each_student_sees_their_own_figure_as_jupyter_draws_it(week, monkeypatch):
    forged = json.dumps({"arrays": {"x": [8, "AAAA" * 100_000]}})
    cells = {
        "exact": DRAW.format([0, 0.3, 0], "Mine"),
        "rounded": DRAW.format([0, 0.1 + 0.2, 0], "Mine"),
        "other": DRAW.format([0, 0.3, 0.2], "Mine"),
        "narrow": DRAW.format([1e9, 1e9 + 3, 1e9], "Mine"),
        "formula": DRAW.format([0, 0.3, 0], "$x^2$"),
        "forged": f"display({{'text/plain': 'Figure', {SKETCH!r}: {forged!r}}}, raw=True)",
    }
    for student, source in cells.items():
        week.hand_in(student, week.work(RIGHT).add(source, before="double"))
    figures._png.cache_clear()
    week.lsq("grade", "p")
    assert figures._png.cache_info().misses == 4  # the formula was drawn under confinement

    shown = []
    monkeypatch.setattr(plots.sketch, "display", shown.append)
    for student in ("exact", "rounded", "other", "narrow", "formula"):
        exec(cells[student])
        [png] = pictures(week, student)
        assert (pixels(png) != pixels(shown[-1].png)).mean() < 1e-3
    assert pictures(week, "exact") != pictures(week, "other")
    assert pictures(week, "forged") == [] and "left out" in week.feedback("forged")
    assert week.standing("forged") == ("graded", 7)


@pytest.mark.parametrize(
    "code",
    [
        f"import matplotlib.pyplot as plt\nplt.plot([1, 2])\n{RIGHT}",
        f"from lsqlib.plots import diagnostics, figure, show\nshow(figure()[0], '-')\n{RIGHT}",
        "def double(x):\n    from matplotlib import colors\n    return 2 * x",
    ],
)
def test_the_first_notebook_that_draws_for_itself_is_graded_like_the_next(week, code):
    task = task_for(Course.open(week.root), "p")
    week.hand_in("cy", week.work(code))
    with Launcher() as launcher:
        first, second = (Worker(task, launcher).grade(week.root / "submitted/cy/p") for _ in "12")
    assert first == second and first.items[0].points == 7 and not first.repairs
    assert ("image/png" in first.autograded["p"]) == ("colors" not in code)


def test_a_figure_that_one_worker_drew_serves_the_next(week, tmp_path, monkeypatch):
    task = replace(task_for(Course.open(week.root), "p"), gallery=tmp_path / "gallery")
    week.hand_in("cy", week.work(RIGHT).add(DRAW.format([0, 1, 0], "Mine"), before="double"))
    with Launcher() as launcher:
        first = Worker(task, launcher).grade(week.root / "submitted/cy/p")
        figures._png.cache_clear()
        monkeypatch.setattr(figures, "draw_sketch", None)
        second = Worker(task, launcher).grade(week.root / "submitted/cy/p")
    assert first == second and "image/png" in second.autograded["p"]


def test_a_figure_is_shown_though_it_cannot_be_left_for_the_others(week):
    task = replace(task_for(Course.open(week.root), "p"), gallery=week.root / "grades.csv")
    week.hand_in("cy", week.work(RIGHT).add(DRAW.format([0, 2, 0], "Mine"), before="double"))
    with Launcher() as launcher:
        assert (
            "image/png"
            in Worker(task, launcher).grade(week.root / "submitted/cy/p").autograded["p"]
        )
