"""What `check` says, for faults that any exercise can have."""

import numpy as np
import pytest

from grader import CheckFailed, check, hint
from grader.chapters.catalogue import find
from grader.checks.as_written import define
from grader.checks.examiner import judge_here
from grader.exercises import FITTERS, PRODUCTS, Exercise, draws


def product(X, y, theta):
    return X @ theta


def verdict(source, **options):
    exercise = Exercise("f", product, draws.regression, **options)
    return judge_here(exercise, define(source)["f"], seed=1)


def returning(expression):
    return f"def f(X, y, theta):\n    return {expression}"


@pytest.mark.parametrize(
    "expression",
    ["list(X @ theta)", "np.einsum('ij,j', X, theta)", "(row @ theta for row in X)"],
)
def test_any_right_method_passes(expression):
    assert verdict(returning(expression)).passed


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("-X @ theta", "opposite sign"),
        ("X @ theta / 2", "exactly 1/2 times"),
        ("X @ theta + 1", "off by +1"),
        ("(X @ theta)[::-1]", "reverse order"),
        ("(X @ theta)[:, None]", "(m,), not (m, 1)"),
        ("X @ theta + 0 * y[:, None]", "m × m"),
        ("(X @ theta).round(5)", "round"),
        ("X @ theta / 0", "nan or inf"),
        ("print(X @ theta)", "prints its result"),
        ("None", "returns nothing"),
        ("object()", "an object of type object"),
        ("iter(int, 1)", "too large"),
        ("y", "The first is at index"),
    ],
)
def test_an_unknown_mistake_gets_the_input_both_values_and_what_differs(expression, words):
    found = verdict(returning(expression))
    assert words in found.message
    assert all(label in found.evidence for label in ("X = ", "you return:", "expected:"))


def test_an_error_points_at_the_students_line_and_no_other():
    found = verdict("def f(X, y, theta):\n    t = theta\n    return np.linalg.solve(X, t)")
    lines = [line for line in found.evidence.splitlines() if line.startswith("line")]
    assert lines == ["line 3, in f:  return np.linalg.solve(X, t)"]


def test_a_mistake_is_known_however_it_is_spelt():
    for spelling in ("theta @ X", "np.dot(theta, X)", "theta.dot(X)"):
        exercise = Exercise("f", product, draws.regression)
        exercise.mistake("Reversed.")(lambda X, y, theta: theta @ X)
        assert judge_here(exercise, define(returning(spelling))["f"]).message == "Reversed."


def test_globals_and_changed_arguments_are_named():
    assert "`mine`" in verdict("mine = np.ones(2)\n" + returning("X @ mine")).message
    changes = "def f(X, y, theta):\n    theta *= 2\n    return X @ theta / 2"
    assert "caller's `theta`" in verdict(changes).message


@pytest.mark.parametrize(
    "source",
    [
        returning("X @ theta"),
        returning("X.dot(theta)"),
        returning("getattr(np, 'matmul')(X, theta)"),
        "from numpy import matmul as m\n" + returning("m(X, theta)"),
        "def helper(a, b): return np.dot(a, b)\n" + returning("helper(X, theta)"),
        "from lsqlib import predict as p\n" + returning("p(X, theta)"),
        "from scipy.linalg import lstsq as s\n" + returning("s(X, y)"),
        "import concurrent.futures as c\n"
        + returning("c.ThreadPoolExecutor().submit(lsqlib.predict, X, theta).result()"),
        "import sys\n" + returning("sys.setprofile(None) or lsqlib.predict(X, theta)"),
    ],
)
def test_a_shortcut_is_refused_under_any_name(source):
    assert verdict(source, off_limits=[*PRODUCTS, *FITTERS]).fault == "off limits"


LATER = "X @ theta if len(X) < 8 else {}(X, theta)"  # the first input is smaller


@pytest.mark.parametrize(
    "source",
    [
        returning(LATER.format("lsqlib.predict")),
        returning(LATER.format("__import__('lsqlib').predict")),
        returning(LATER.format("eval('lsqlib.predict')")),
        returning(LATER.format("globals()['lsqlib'].predict")),
        "from lsqlib import predict as p\n" + returning(LATER.format("p")),
        "ways = [lsqlib.predict]\n" + returning(LATER.format("ways[0]")),
        "ways = np.array([lsqlib.predict])\n" + returning(LATER.format("ways[0]")),
        "class Ways:\n    p = lsqlib.predict\n" + returning(LATER.format("Ways.p")),
        "def p(X, theta):\n    return lsqlib.predict(X, theta)\n" + returning(LATER.format("p")),
        "def p(X, t, f=lsqlib.predict):\n    return f(X, t)\n" + returning(LATER.format("p")),
        "def p(X, t, *, f=lsqlib.predict):\n    return f(X, t)\n" + returning(LATER.format("p")),
        "p = (lambda f: lambda X, t: f(X, t))(lsqlib.predict)\n" + returning(LATER.format("p")),
        "def p(): pass\np.way = lsqlib.predict\n" + returning(LATER.format("p.way")),
        "def p():\n    from lsqlib import predict as f\n    return f\ndel lsqlib\n"
        + returning(LATER.format("p()")),
    ],
)
def test_a_shortcut_is_refused_when_only_later_inputs_take_it(source):
    assert verdict(source).fault == "off limits"


def test_a_shortcut_is_refused_when_it_poses_as_numpy(monkeypatch):
    monkeypatch.setattr(np, "mine", find("predict").answer, raising=False)
    assert verdict(returning("np.mine(X, theta)")).fault == "off limits"


@pytest.mark.parametrize("rule", ["numpy.sum", "numpy"])
def test_a_rule_holds_in_numpys_core_after_another_function_from_there(rule):
    source = returning("np.sum(X * np.ravel(theta), axis=1)")
    assert verdict(source).passed and verdict(source, off_limits=[rule]).fault == "off limits"


def test_what_an_exercise_allows_is_not_refused():
    assert verdict(returning("lsqlib.predict(X, theta)"), allowed=["lsqlib.predict"]).passed
    assert verdict(returning("(X * theta).sum(axis=1)"), off_limits=PRODUCTS).passed


@pytest.mark.parametrize("call", [lambda: check("product"), lambda: check(product)])
def test_a_check_with_one_argument_shows_the_whole_call(call):
    with pytest.raises(CheckFailed, match=r'check\("product", product\)'):
        call()


def test_a_hint_with_no_name_asks_for_one():
    with pytest.raises(CheckFailed, match="which exercise"):
        hint()


DESCENT = """
def gradient(X, y, theta):
    return X.T @ (X @ theta - y)
def gradient_descent(X, y, theta, alpha, steps):
    for _ in range(steps):
        theta = theta - alpha * gradient(X, y, theta)
    return theta
"""


def test_a_wrong_gradient_does_not_also_fail_a_right_descent(capsys):
    notebook = define(DESCENT)
    own = notebook["gradient"]
    with pytest.raises(CheckFailed):
        check("gradient", own)
    assert check("gradient_descent", notebook["gradient_descent"]) is None
    assert "`gradient`" in capsys.readouterr().out and notebook["gradient"] is own


def test_remembered_answers_pass_only_until_nbgrader_grades(monkeypatch):
    table = {case.arguments[0].tobytes(): case.expected for case in find("cost").visible_cases}

    def cost(X, y, theta):
        return np.float64(table.get(X.tobytes(), 0))

    check("cost", cost)
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(AssertionError, match="fresh"):
        check("cost", cost)


def test_hints_come_one_step_at_a_time_and_a_mistyped_name_is_mended(capsys):
    hint("standardize")
    assert "Hint 2" not in capsys.readouterr().out
    hint("standardize")
    assert "Hint 2" in capsys.readouterr().out
    with pytest.raises(CheckFailed, match="Did you mean 'standardize'"):
        hint("standardise")


def test_a_variable_that_hides_a_builtin_is_blamed_in_place_of_right_code():
    right = returning("sum((X * theta).T)")
    assert verdict(right).passed
    found = verdict(f"sum = 0\n{right}")
    assert found.explained and found.message.startswith("The notebook has a variable called `sum`")
    assert "hides" not in verdict("sum = 0\n" + returning("np.sum(X(theta)) + sum")).message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return cost(X, y, theta)", "still running"),
        ("return np.mean((y - X @ theta) ** 2) / 2,", "a comma after it"),
        ("J = y - X @ theta\n    raise NotImplementedError()", "Delete the `raise` line"),
        ("return 1.0\ncost = cost(1, 2, 3)", "stored under the function's name"),
    ],
)
def test_a_beginners_slip_in_python_is_named(body, words):
    with pytest.raises(CheckFailed) as failure:
        check("cost", define(f"def cost(X, y, theta):\n    {body}")["cost"])
    assert words in " ".join(str(failure.value).split())
