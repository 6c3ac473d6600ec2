"""From a wrong answer to its causes. This runs where the learner's code does."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from grader.checks.tutor.causes import Finding, found_at
from grader.checks.tutor.program import Program, read, source_of
from grader.checks.tutor.search import Candidate, Search
from grader.checks.tutor.signs import CERTAIN, chance, signs
from grader.checks.tutor.target import Target

LIKELY = 3.3  # an edit that mends only a part of an answer must cost less than this
# Taking code away makes many a wrong answer look like a simpler one.
_DESTRUCTIVE = {"extra term", "extra factor", "extra step", "extra statement", "extra loop"}


@dataclass
class Explanation:
    findings: list[Finding] = field(default_factory=list)
    source: str = ""
    verified: bool = False  # with these things mended, the answer is right


def explain(
    answer: object, target: Target, stand_ins: Mapping[str, Callable[..., Any]]
) -> Explanation:
    told = Explanation()
    # Code that the tutor cannot cope with still gets its plain report.
    with suppress(Exception), np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = read(answer, stand_ins, target.settled)
        if program:
            search = Search(program, target)
            told = _explain(search) if search.follow() else Explanation([*chance(search)])
    return replace(told, source=source_of(answer))


def _explain(search: Search) -> Explanation:
    if search.target.changes_argument:
        return Explanation([s for s in signs(search) if s.cause == "writes into argument"][:1])
    if mended := search.mend():
        return Explanation(_findings(mended, search.program), verified=True)
    seen = list(signs(search))
    if seen and seen[0].cause in CERTAIN:
        return Explanation(seen[:1])
    # No edits make it right, but a likely one may have made it better by more than chance.
    likely = [
        attempt
        for attempt in search.partial
        if all(edit.cost < LIKELY and edit.cause not in _DESTRUCTIVE for edit in attempt.edits)
    ]
    for attempt in sorted(likely, key=lambda each: each.cost)[:8]:
        findings = _findings(attempt, search.program)
        if search.gains_by_no_chance(attempt):
            return Explanation([*findings, Finding("", "That is not yet all that is wrong.")])
        if attempt.mistake and len(attempt.edits) == 1 and search.behaves_like(attempt):
            return Explanation([*findings, Finding(attempt.mistake, "")])
    return Explanation(seen[:1])


def _findings(attempt: Candidate, program: Program) -> list[Finding]:
    shown: dict[str, list[Any]] = {}
    for edit in attempt.edits:
        shown.setdefault(edit.cause, []).extend(edit.shown)
    findings = [found_at(cause, program, nodes) for cause, nodes in shown.items()]
    if attempt.rivals:  # the evidence singles out no line, so none is blamed
        first, other = (
            program.place(e.shown[0].lineno) for e in (*attempt.edits, attempt.rivals[0])
        )
        doubt = f"The fault may be on {first} or on {other}, as they work together."
        return [Finding(findings[0].cause, f"{doubt} {findings[0].message}")]
    return sorted(findings, key=lambda each: each.lines)
