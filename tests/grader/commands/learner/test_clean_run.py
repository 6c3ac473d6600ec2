import json

import pytest
from nbformat.v4 import new_code_cell

from grader.chapters import material
from grader.commands.learner.clean_run import check_notebook
from grader.course.limits import Limits
from grader.grading.run.launcher import Launcher
from tests.grader.sources import answer, graded, save

SETUP = "import numpy as np\nfrom grader import check, when_ready"
PREDICT = "def predict(X, theta):\n    return X @ theta"
COST = "def cost(X, y, theta):\n    return np.mean((predict(X, theta) - y) ** 2) / 2"


@pytest.fixture(scope="module")
def launcher():
    with Launcher(Limits(seconds=3, check_seconds=1), confined=False, warm=False) as launcher:
        yield launcher


@pytest.fixture
def checked(tmp_path, launcher):
    def run(*, predict=PREDICT, before="", after="", name="work", launcher=launcher):
        cells = [new_code_cell(SETUP), new_code_cell(before), answer("p", predict)]
        cells += [graded("tp", 'check("predict", predict)'), answer("c", COST)]
        cells += [graded("tc", 'check("cost", cost)'), new_code_cell(after)]
        return check_notebook(save(tmp_path / f"{name}.ipynb", *cells), launcher)

    return run


def faults(result):
    return {name: verdict.fault for name, verdict in result.verdicts.items() if verdict.fault}


@pytest.mark.parametrize(
    ("body", "fault", "is_wrong"),
    [
        ("raise NotImplementedError()", "not attempted", False),
        ("while True: pass", "endless loop", True),
        ("import os; os._exit(0)", "stopped", True),
        ("import sys; sys.exit()", "error", True),
        ("exit()", "error", True),
    ],
)
def test_one_bad_answer_costs_only_itself(checked, body, fault, is_wrong):
    result = checked(predict=f"def predict(X, theta):\n    {body}")
    assert (faults(result), result.passed) == ({"predict": fault}, 1)
    assert result.is_wrong == is_wrong


@pytest.mark.parametrize(
    "cell",
    [
        "print(lost)",
        "def f(:",
        "exit()",
        "import os; os._exit(0)",
        "check()",
        "from grader import hint; hint(1, 2)",
    ],
)
def test_a_cell_that_would_stop_run_all_is_named(checked, cell):
    result = checked(before=cell)
    assert (result.passed, result.is_wrong, result.is_done) == (2, True, False)
    assert cell in result.troubles[0]


def test_a_wrong_answer_is_not_blamed_again_for_its_figure(checked):
    figure = "with when_ready():\n    predict(np.eye(2), np.ones(3))"
    assert "A cell that uses your answers fails" in checked(after=figure).troubles[0]
    assert not checked(predict=PREDICT + " + 1", after=figure).troubles


def test_solution_and_progress_do_nothing_in_a_run(checked):
    calls = "from grader import progress, solution\nprogress()\nassert solution('cost') is None"
    assert checked(after=calls).is_done


@pytest.mark.parametrize("kind", ["markdown", "raw"])
@pytest.mark.parametrize("name", ["setup", "cost", "check_cost"])
def test_a_cell_that_has_become_text_is_named(tmp_path, launcher, kind, name):
    notebook = json.loads(material.source_of("02-hypotheses").read_bytes())
    cell = next(c for c in notebook["cells"] if c["metadata"]["nbgrader"]["grade_id"] == name)
    cell["cell_type"] = kind
    (path := tmp_path / "02-hypotheses.ipynb").write_text(json.dumps(notebook))
    said = check_notebook(path, launcher).troubles[0]
    assert "has become text" in said and said.count("\n") == 2
    assert said.endswith(cell["source"][0].strip())


def test_a_wrong_answer_is_explained_as_in_the_notebook(checked):
    verdict = checked(predict=PREDICT + " + 1").verdicts["predict"]
    assert (verdict.explained, verdict.lines) == (True, (2,))


def test_a_name_defined_further_down_is_not_there_yet(checked):
    result = checked(predict="def predict(X, theta):\n    return X @ theta * one", after="one = 1")
    assert "NameError" in result.verdicts["predict"].evidence


def test_the_notebook_runs_in_its_own_folder(checked, tmp_path):
    (tmp_path / "helper.py").write_text(PREDICT, encoding="utf-8")
    assert checked(predict="from helper import predict", before="open('helper.py').close()").is_done


def test_a_learners_own_trial_does_not_replace_the_assignments_check(checked):
    assert checked(after='check("cost", predict)').passed == 2


def test_an_exercise_counts_even_if_its_check_was_deleted(checked):
    result = checked(name="02-hypotheses")
    assert "not defined" in result.verdicts["add_intercept"].message


def test_plain_nbgrader_tests_are_run_too(tmp_path, launcher):
    tests = {"right": "assert x == 1", "wrong": "assert x == 2", "blank": "todo()"}
    cells = [answer("x", "x = 1\ndef todo(): raise NotImplementedError()")]
    path = save(tmp_path / "plain.ipynb", *cells, *map(graded, tests, tests.values()))
    assert faults(check_notebook(path, launcher)) == {"wrong": "error", "blank": "not attempted"}


def test_it_works_where_a_process_cannot_be_forked(checked, monkeypatch):
    monkeypatch.setenv("LSQ_START_METHOD", "spawn")
    with Launcher(confined=False, warm=False) as spawning:
        result = checked(launcher=spawning, before="import os; os._exit(0)")
    assert (result.passed, len(result.troubles)) == (2, 1)
