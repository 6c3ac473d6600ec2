"""What a notebook calls under each exercise: `check` and `hint`."""

import os
import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.basics.errors import UserError
from grader.learn import frontend

if TYPE_CHECKING:
    from grader.checks.diagnose import Verdict
    from grader.checks.exercise import Exercise

_hints_given: Counter[str] = Counter()
_LEFT_OUT: Any = object()


class CheckFailed(AssertionError):
    """An answer is wrong. The message says how."""

    def __init__(self, message: str, explained: bool = False, lines: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.explained = explained  # the message gives the cause, not just how the result differs
        self.lines = list(lines)  # those blamed, from 1 in the source that defines the answer
        self.html = ""  # for a notebook: all of the message but its last line
        frontend.let_run_all_go_on(self)

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback through the grader's own code.
        if not self.html:
            return str(self).splitlines()
        text, _, last_line = str(self).rpartition("\n")
        frontend.show(text.rstrip(), html=self.html)
        frontend.retell(self, last_line)  # IPython asks again, for its history
        return [last_line]


class NotAttempted(CheckFailed):
    """An answer is still blank."""


def check(name: str, answer: Any = _LEFT_OUT) -> None:
    """Test your answer to an exercise: `check("cost", cost)`.

    Shows a pass, or raises CheckFailed with the diagnosis.
    """
    # Imported here so that a grading run can load this module without the answers.
    from grader.checks.diagnose import NOT_ATTEMPTED
    from grader.learn.attempt import Attempt

    if answer is _LEFT_OUT:
        name = name_of(name)
        raise CheckFailed(f'Give both the name and your function: check("{name}", {name})')
    # nbgrader sets this variable while it grades, when remembered results must earn nothing.
    graded = os.environ.get("NBGRADER_EXECUTION") == "autograde"
    attempt = Attempt(_find(name, graded), answer)
    verdict = attempt.verdict(int.from_bytes(os.urandom(16)) if graded else None)
    printed = attempt.printed(verdict)
    if verdict.fault == NOT_ATTEMPTED:
        written = "Written it already? Delete the `raise` line, and run that cell again."
        text = _wrapped(f"○ {name}: n{verdict.message[1:]}\n{'' if graded else written}")
        raise NotAttempted(_joined(text, _headed("Your code printed:", printed)))
    if not verdict.passed:
        raise _failure(name, verdict, printed)
    text = _wrapped(f"✓ {name}: correct. {verdict.message}")
    print(_joined(text, _headed("On one of the check's inputs, your code printed:", printed)))


def hint(name: str | Callable[..., Any] = "") -> None:
    """Show a hint for an exercise: `hint("cost")`. Each call goes one step further."""
    if not name:
        raise CheckFailed('Say which exercise, by the name in its check: hint("cost")')
    exercise = _find(name_of(name))
    name, hints = exercise.name, exercise.hints
    _hints_given[name] += 1
    for step, text in enumerate(hints[: _hints_given[name]], start=1):
        print(_wrapped(f"Hint {step} of {len(hints)}: {text}"))
    if _hints_given[name] > len(hints):
        from grader.learn import solutions

        print("There are no more hints for this exercise.")
        if solutions.are_shown():
            print("For the worked solution, run this in a new cell:")
            print(f'  from grader import solution; solution("{name}")')


def name_of(exercise: object) -> str:
    """Learners leave out the quotes, and pass the function."""
    return str(getattr(exercise, "__name__", exercise))


def _find(name: str, graded: bool = False) -> "Exercise":
    from grader.learn.lookup import find_from

    try:
        return find_from(Path(), name, graded)
    except UserError as error:
        raise CheckFailed(str(error)) from None


def _failure(name: str, verdict: "Verdict", printed: str) -> CheckFailed:
    text = _joined(
        _wrapped(f"✗ {name}: {verdict.message}"),
        verdict.quoted,
        verdict.evidence,
        _headed("Your code printed:", printed),
        f'Stuck? Run hint("{name}").',
    )
    failure = CheckFailed(text, verdict.explained, verdict.lines)
    if frontend.in_notebook():
        from grader.learn.card.layout import card

        failure.html = card(name, verdict, printed)
    return failure


def _headed(heading: str, text: str) -> str:
    return text and f"{heading}\n{textwrap.indent(text, '  ')}"


def _joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _wrapped(text: str) -> str:
    paragraphs = text.strip().split("\n")
    return "\n  ".join(textwrap.fill(each, 88, subsequent_indent="  ") for each in paragraphs)
