"""From what a function did on some cases to a verdict that names the mistake."""

import builtins
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from grader.checks.compare import agree, difference, wrong_keys
from grader.checks.endless import ENDLESS
from grader.checks.exercise import Case, Exercise, Mistake
from grader.checks.probe import Outcome, Trial

Results = list[tuple[Case, Outcome]]
NOT_ATTEMPTED = "not attempted"
ENDLESS_ADVICE = (
    " Each turn has to bring its end nearer. Is a step such as `i += 1` missing, or does a step go "
    "the wrong way?"
)
RAISED = "Your code raised an error."
LARGEST_SHOWN = 1000  # entries; an excerpt of more would help nobody
# What an exercise's own `accept` or `spot` may raise on a result of an unforeseen form.
MISSHAPEN = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)

# Faults that any exercise can have, as the class report words them.
GENERAL_FAULTS = {
    NOT_ATTEMPTED: "Not attempted.",
    "stopped": "The function hung, crashed or was missing.",
    ENDLESS: "Has a loop that never ends.",
    "off limits": "Called something that the exercise puts off limits.",
    "no return": "Returned nothing, or printed in place of returning.",
    "globals": "Used the notebook's variables in place of the arguments.",
    "changed argument": "Changed the caller's array in place.",
    "error": "Raised an error.",
    "wrong value": "Returned a wrong result that matches no known mistake.",
    "fresh inputs": "Right on the visible inputs, wrong on fresh ones.",
    "failed test": "Failed one of the instructor's visible tests.",
    "hidden test": "Passed the visible tests, but not a hidden one.",
    "partial credit": "Earned part of the test's points.",
}


@dataclass(frozen=True)
class Example:
    """An input that shows a fault, with the results."""

    inputs: dict[str, Any]  # by parameter; empty for a question
    result: Any
    error: str
    where: str  # the learner's own lines that led to the error
    expected: Any  # None where it may not be shown, or where many results are right
    tolerance: float


@dataclass(frozen=True)
class Verdict:
    fault: str = ""  # a known mistake's name or a key of GENERAL_FAULTS; empty for a pass
    message: str = ""
    evidence: str = ""  # an input that shows the fault, with the results
    explained: bool = False  # the message gives the cause, not just how the result differs
    lines: tuple[int, ...] = ()  # those blamed, from 1 in `source`
    source: str = ""  # the cell or file that defines the answer, where it is known
    causes: tuple[str, ...] = ()  # what the tutor found, as keys of its CAUSES
    example: Example | None = field(default=None, compare=False)  # `evidence` as data

    @property
    def quoted(self) -> str:
        """The lines blamed, as text."""
        rows = self.source.split("\n")
        return "\n".join(
            f"line {number}:  {rows[number - 1].strip()[:200]}" for number in self.lines
        )

    @property
    def passed(self) -> bool:
        return not self.fault

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [self.message, self.quoted, self.evidence]))


def endless(where: str) -> Verdict:
    return Verdict(ENDLESS, where + ENDLESS_ADVICE)


def diagnose(exercise: Exercise, cases: Sequence[Case], trial: Trial) -> Verdict:
    if trial.endless:
        return endless(trial.stopped)
    if trial.stopped or len(trial.outcomes) != len(cases):
        return Verdict("stopped", trial.stopped or "The function gave no results.")
    if trial.broken_rule:
        return Verdict(
            "off limits",
            f"Your answer uses `{trial.broken_rule}`, which is off limits in this exercise: it "
            "would do the work that you are here to practise. Write that step yourself.",
            explained=True,
        )
    # Edges come second, so that a slip there cannot hide the mistake that ordinary inputs show.
    results = list(zip(cases, trial.outcomes, strict=True))
    ordinary = [(case, outcome) for case, outcome in results if not case.edge]
    if not (verdict := _verdict(exercise, exercise.mistakes, ordinary, trial)).passed:
        return verdict
    subtle = (
        mistake
        for mistake in exercise.mistakes
        if all(is_right(exercise, case, case.outcome_of(mistake)) for case, _ in ordinary)
    )
    return _verdict(exercise, subtle, [each for each in results if each[0].edge], trial)


def _verdict(
    exercise: Exercise, mistakes: Iterable[Mistake], results: Results, trial: Trial
) -> Verdict:
    for case, outcome in results:
        if not is_right(exercise, case, outcome):
            if outcome.error.startswith("NotImplementedError"):
                return Verdict(NOT_ATTEMPTED, _not_attempted(exercise, outcome))
            if hidden := _hidden_builtin(outcome, trial):
                return _shown_on(exercise, case, outcome, Verdict("error", hidden, explained=True))
            known, shown = _known_mistake(exercise, list(mistakes), results)
            if known is None:
                case, outcome = _clearest(exercise, results)
                fault, message = _general(exercise, case, outcome, trial)
                if case.edge:
                    message = f"Your function is right on ordinary inputs. {case.edge} {message}"
                found = Verdict(fault, message, explained=fault in ("globals", "no return"))
                return _shown_on(exercise, case, outcome, found)
            first = next(each for each in shown if not is_right(exercise, *each))
            return _shown_on(exercise, *first, Verdict(known.name, known.message, explained=True))
    for case, outcome in results:
        if changed := [
            name for at, name in enumerate(exercise.parameters) if at in outcome.changed
        ]:
            name = changed[0]
            found = Verdict(
                "changed argument",
                f"Your result is right, but your function changes the caller's `{name}` on the "
                f"way. `{name} -= …` and `{name}[i] = …` write into the very array that was "
                "passed in. Work on a copy, or build a new array.",
                explained=True,
            )
            return _shown_on(exercise, case, outcome, found)
    return Verdict()


def is_right(exercise: Exercise, case: Case, outcome: Outcome) -> bool:
    if outcome.error:
        return False
    if exercise.accept:
        return outcome.value is not None and not _complaint(exercise, case, outcome)
    return agree(outcome.value, case.expected, case.tolerance)


def _complaint(exercise: Exercise, case: Case, outcome: Outcome) -> str:
    assert exercise.accept
    try:
        with np.errstate(all="ignore"):
            return exercise.accept(outcome.value, *case.arguments)
    except MISSHAPEN:
        return "Your result does not have the form that the exercise asks for."


def _known_mistake(
    exercise: Exercise, mistakes: list[Mistake], results: Results
) -> tuple[Mistake | None, Results]:
    """The mistake that the function behaves like, and the results that show it."""
    # A second fault may make it raise on a few inputs, and errors are worded in many ways,
    # so a match on the inputs that gave a value is good enough if nothing matches on all.
    valued = [(case, outcome) for case, outcome in results if not outcome.error]
    telling = any(not is_right(exercise, case, outcome) for case, outcome in valued)
    tries: list[tuple[Results, Callable[[str], str]]] = [(results, str), (results, _gist)]
    for shown, wording in [*tries, (valued, str)] if telling else tries:
        for mistake in mistakes:
            if all(_alike(mistake, case, outcome, wording) for case, outcome in shown):
                return mistake, shown
    return None, results


def _alike(mistake: Mistake, case: Case, outcome: Outcome, wording: Callable[[str], str]) -> bool:
    if mistake.spot is None:
        known = case.outcome_of(mistake)
        same_error = wording(outcome.error) == wording(known.error)
        return same_error and agree(outcome.value, known.value, case.tolerance)
    try:
        with np.errstate(all="ignore"):
            return not outcome.error and bool(mistake.spot(outcome.value, *case.arguments))
    except MISSHAPEN:
        return False


def _gist(error: str) -> str:
    """One of NumPy's errors, without what depends on spelling: `dot` or `@`, a * b or b * a."""
    if "could not be broadcast together" in error:
        return f"broadcast {sorted(set(re.findall(r'[(][0-9,]*[)]', error)))}"
    if sizes := re.search(r"size (\d+) is different from (\d+)|(\d+) \(dim \d\) != (\d+)", error):
        return f"product {sorted(filter(None, sizes.groups()))}"
    return re.sub(r"ufunc '\w+' output", "output", error)


def _clearest(exercise: Exercise, results: Results) -> tuple[Case, Outcome]:
    """The first wrong result, unless its only pattern is a factor that is there by chance."""
    wrong = [(case, outcome) for case, outcome in results if not is_right(exercise, case, outcome)]
    if exercise.accept or any(outcome.error for _, outcome in wrong):
        return wrong[0]
    words = [difference(outcome.value, case.expected, case.tolerance) for case, outcome in wrong]
    plain = (each for each, text in zip(wrong, words, strict=True) if "stray factor" not in text)
    return next(plain, wrong[0])


def _not_attempted(exercise: Exercise, outcome: Outcome) -> str:
    last_line = outcome.where.rpartition("\n")[2]
    if last_line and f" in {exercise.name}:" not in last_line:
        return f"Not attempted yet: it needs a function that is unfinished ({last_line})."
    return "Not attempted yet. Replace `raise NotImplementedError()` with your code."


def _hidden_builtin(outcome: Outcome, trial: Trial) -> str:
    """The function calls `sum`, say, and another cell has run `sum = 0`."""
    if "is not callable" in outcome.error:
        last_line = outcome.where.rpartition("\n")[2]
        for name in trial.global_data:
            if hasattr(builtins, name) and re.search(rf"(?<![\w.]){name}\(", last_line):
                return (
                    f"The notebook has a variable called `{name}`, which hides Python's function "
                    f"of that name. Rename that variable, then run `del {name}` once."
                )
    return ""


def _general(exercise: Exercise, case: Case, outcome: Outcome, trial: Trial) -> tuple[str, str]:
    if trial.global_data and trial.unused:
        return "globals", (
            f"Your function reads the notebook's variable `{trial.global_data[0]}` and ignores "
            f"its argument `{trial.unused[0]}`. Use only the arguments: the check passes in "
            "other data."
        )
    aside = ""
    if trial.global_data:
        aside = f" (Your function reads the notebook's variable `{trial.global_data[0]}`.)"
    if outcome.error:
        if not outcome.where and outcome.error.startswith("TypeError"):
            wanted = ", ".join(exercise.parameters[: len(case.arguments)])
            return "error", f"Keep the first line as it was given: `def {exercise.name}({wanted})`."
        return "error", RAISED + aside
    if outcome.value is None:
        return "no return", (
            "Your function prints its result but returns nothing. `print` only shows a value; "
            "`return` hands it to the caller."
            if outcome.printed
            else "Your function returns nothing. End it with a `return` statement."
        )
    if exercise.accept:
        return "wrong value", _complaint(exercise, case, outcome) + aside
    if case.arguments:
        return "wrong value", difference(outcome.value, case.expected, case.tolerance) + aside
    # A question with no input has one answer, so say where it is wrong but not how.
    if isinstance(case.expected, dict) and isinstance(outcome.value, dict):
        keys = wrong_keys(outcome.value, case.expected, case.tolerance)
        keys = keys or [key for key in outcome.value if key not in case.expected]
        return "wrong value", f"Look again at {', '.join(map(repr, keys))}."
    return "wrong value", "That is not the answer. Read the question again, or ask for a hint."


def _shown_on(exercise: Exercise, case: Case, outcome: Outcome, verdict: Verdict) -> Verdict:
    inputs = dict(zip(exercise.parameters, case.arguments, strict=False))
    expected = case.expected if case.arguments and not exercise.accept else None
    example = Example(inputs, outcome.value, outcome.error, outcome.where, expected, case.tolerance)
    return replace(verdict, evidence=_evidence(example), example=example)


def _evidence(example: Example) -> str:
    lines = ["With this input:"] if example.inputs else []
    lines += [_show(f"  {name} = ", value) for name, value in example.inputs.items()]
    if example.error:
        lines += [*example.where.splitlines(), example.error]
    else:
        lines.append(_show("you return: ", example.result))
        if example.expected is not None:
            lines.append(_show("expected:   ", example.expected))
    return "\n".join(lines)


def _show(label: str, value: Any) -> str:
    text = _text(value)
    text = text if len(text) < 900 else f"{text[:900]} …"
    return label + text.replace("\n", "\n" + " " * len(label))


def _text(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if value.size > LARGEST_SHOWN:
            return f"an array of shape {value.shape}"
        # Left alone, NumPy writes 400 and 0.1 as 4.e+02 and 1.e-01.
        ordinary = value.dtype.kind != "f" or not np.any((value != 0) & (abs(value) < 1e-4))
        return np.array2string(
            value, precision=6, suppress_small=ordinary, separator=", ", threshold=40
        )
    if isinstance(value, list | tuple | dict):
        if isinstance(value, dict):
            parts = [f"{key!r}: {_text(part)}" for key, part in list(value.items())[:50]]
        else:
            parts = [_text(part) for part in value[:50]]
        gap = ",\n" if sum(map(len, parts)) > 70 and max(map(len, parts)) > 12 else ", "
        opening, closing = tuple({list: "[]", tuple: "()", dict: "{}"}[type(value)])
        lone = "," if isinstance(value, tuple) and len(value) == 1 else ""
        return opening + gap.join(parts).replace("\n", "\n ") + lone + closing
    if callable(value):
        return f"the function {getattr(value, '__name__', 'given')}"
    return f"{value:.10g}" if isinstance(value, float) else repr(value)
