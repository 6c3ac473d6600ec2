"""Grade one submission: rebuild it, run it, and judge what came back."""

import hashlib
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.course.master import Master
from grader.exercises.definition import Exercise
from grader.feedback.shown import shown_cells
from grader.grading.graded import Graded, key_of
from grader.grading.task import Task
from grader.judge.diagnose import NOT_ATTEMPTED, Verdict
from grader.judge.examiner import Examiner, StandIns
from grader.rebuild.assemble import Cell, Rebuilt
from grader.rebuild.choose import files_in, own_support_files, rebuild_all
from grader.rebuild.reading import Unreadable
from grader.record.autograded import autograded_notebook
from grader.record.result import Item
from grader.run.launcher import Launcher
from grader.run.notebook import NotebookRun, Ran, Step
from grader.run.probe import Trial


def grade_submission(task: Task, launcher: Launcher, folder: Path) -> Graded:
    try:
        handed_in = files_in(folder)
        notebooks = rebuild_all(task.masters, handed_in)
    except Unreadable as cause:
        return Graded(unreadable=str(cause))
    except OSError as error:
        return Graded(unreadable=f"{Path(error.filename or folder).name}: {error.strerror}")
    files, graded = files_to_run_with(task, handed_in), Graded()
    for notebook in notebooks:
        grade_notebook(task, launcher, notebook, files, graded)
    return graded


def files_to_run_with(task: Task, handed_in: dict[str, Path]) -> dict[str, Path]:
    """The student's own files, under the instructor's where both have one of the same name."""
    given = {
        name: handed_in.get(name, path) if name in task.editable_files else path
        for name, path in task.support_files.items()
    }
    folders = {str(parent) for name in given for parent in Path(name).parents}
    own = {
        name: path
        for name, path in own_support_files(handed_in).items()
        if name not in folders and not any(str(parent) in given for parent in Path(name).parents)
    }
    return own | given


def model_answers(master: Master) -> Rebuilt:
    cells = [
        Cell(cell.model if cell.is_answer else cell.node["source"], cell.is_code, cell)
        for cell in master.cells
    ]
    return Rebuilt(master, cells)


def grade_notebook(
    task: Task, launcher: Launcher, notebook: Rebuilt, files: Mapping[str, Path], graded: Graded
) -> NotebookRun:
    """Add one notebook's findings to `graded`."""
    master, cells = notebook.master, notebook.cells

    def run(hidden: bool) -> tuple[list[Step], NotebookRun]:
        steps = [_step(task, master, cell, hidden) for cell in cells]
        return steps, NotebookRun(launcher, steps, files, task.answer_names)

    # What the student reads comes from a run that never held a hidden test, so none can leak.
    shown = run(hidden=False)[1] if any(c.has_hidden_tests for c in master.cells) else None
    steps, scored = run(hidden=True)
    visible = (shown or scored).ran
    verdicts = _judge(task, scored, [name for step in steps for name, _ in step.checks])

    items: dict[Cell, Item] = {}
    for at, cell in enumerate(cells):
        if not (cell.master and cell.master.has_points):
            continue
        item = Item(master.name, cell.master.name, cell.master.name, cell.master.points, True)
        if cell.master.is_test:
            checks = [(task.exercises[name], verdicts[name]) for name, _ in steps[at].checks]
            _score_test(item, scored.ran[at], visible[at], checks, notebook.flags)
            if shown and checks:  # judged beside the hidden tests, so its words could quote them
                _keep_to_known_words(item, checks)
        else:
            _await_marker(item, cells, at)
        items[cell] = item
        graded.answers[key_of(item)] = _digest(_work_behind(cells, at))
    notebook.repairs += _troubles(cells, visible)

    prefix = f"{master.name}.ipynb: " * (len(task.masters) > 1)
    graded.items += items.values()
    graded.blank_answers += [
        f"{master.name}/{cell.master.name}"
        for at, cell in enumerate(cells)
        if cell.master and cell.master.is_answer and not _work_behind(cells, at)
    ]
    graded.repairs += [prefix + note for note in dict.fromkeys(notebook.repairs)]
    graded.flags += [prefix + note for note in notebook.flags]
    graded.autograded[master.name] = autograded_notebook(notebook, scored.ran, items)
    graded.shown[master.name] = shown_cells(notebook, visible)
    return scored


def _step(task: Task, master: Master, cell: Cell, hidden: bool) -> Step:
    if not cell.is_code:
        return Step("", "given")
    if cell.master and cell.master.is_test:
        test = task.test_code(master, cell.master, hidden)
        return Step(test.code, "test", test.checks)
    if cell.master and cell.master.is_answer:
        return Step(cell.source, "answer")
    return Step(cell.source, "added" if cell.is_students else "given")


def _judge(task: Task, run: NotebookRun, names: list[str]) -> dict[str, Verdict]:
    def call(exercise: Exercise, inputs: list[tuple[Any, ...]], stand_ins: StandIns) -> Trial:
        return run.probe(exercise.name, inputs, exercise.rules, exercise.allowed, stand_ins)

    examiner = Examiner(call)
    # All that a student will read is settled before the first secret input is sent.
    for name in names:
        examiner.visible(task.exercises[name])
    return {name: examiner.fresh(task.exercises[name], task.fresh_cases[name]) for name in names}


def _score_test(
    item: Item, ran: Ran, visible: Ran, checks: list[tuple[Exercise, Verdict]], flags: list[str]
) -> None:
    item.points = 0.0
    if checks:
        exercise, verdict = next((each for each in checks if not each[1].passed), checks[0])
        item.title, item.section = exercise.name, exercise.section
        item.fault, item.message, item.evidence = verdict.fault, verdict.message, verdict.evidence
    if item.fault:
        return
    if ran.finished is not True:
        errors = "\n".join(each.text for each in visible.outputs if each.kind == "error")
        if ran.stopped:
            item.fault, item.message = "stopped", f"The test {ran.stopped}."
        elif visible.finished:
            item.fault, item.message = (
                "hidden test",
                "The visible tests pass, but not a hidden one.",
            )
        elif errors.endswith("NotImplementedError"):
            item.fault, item.message = NOT_ATTEMPTED, "Not attempted."
        else:
            item.fault, item.message, item.evidence = "failed test", "A test failed.", errors
    elif ran.credit is None:
        item.points = item.max_points
    else:
        item.points = 0.0 if math.isnan(ran.credit) else min(max(ran.credit, 0.0), item.max_points)
        if ran.credit > item.max_points:
            flags.append(f"The test `{item.cell}` gave more than its maximum, and was capped.")
        if item.points < item.max_points:
            item.fault, item.message = "partial credit", "The test gave part of its points."


def _keep_to_known_words(item: Item, checks: list[tuple[Exercise, Verdict]]) -> None:
    for exercise, verdict in checks:
        if verdict.fault and verdict.fault == item.fault:
            known = {mistake.name: mistake.message for mistake in exercise.mistakes}
            item.message = known.get(item.fault, "The check failed. Run it to see why.")
            item.evidence = ""


def _await_marker(item: Item, cells: list[Cell], at: int) -> None:
    cell, item.automatic = cells[at], False
    assert cell.master
    if not cell.master.is_answer:  # a task, which may be answered anywhere
        item.question = cell.master.released
        return
    asked = [c.master.released for c in cells[:at] if c.master and not c.is_code]
    item.question = asked[-1] if asked else ""
    work = [each.source for each in _work_behind(cells, at)]
    item.answer = "\n\n".join(work)[:20_000]
    if not work:
        item.points, item.fault, item.message = 0.0, NOT_ATTEMPTED, "No response."


def _work_behind(cells: list[Cell], at: int) -> list[Cell]:
    """The student's cells that someone who marks cell `at` is judging."""
    master = cells[at].master
    assert master
    if master.is_answer:
        given = (later for later in range(at + 1, len(cells)) if cells[later].master)
        following = cells[at + 1 : next(given, None)]
        cells = [cells[at], *(cell for cell in following if cell.is_code == master.is_code)]
    elif master.is_test:
        answers = [index for index, c in enumerate(cells[:at]) if c.master and c.master.is_answer]
        cells = cells[answers[-1] if answers else 0 : at]
    return [cell for cell in cells if cell.is_students]


def _digest(cells: list[Cell]) -> str:
    work = [(cell.source.strip(), cell.images) for cell in cells]
    return hashlib.sha256(repr(work).encode()).hexdigest()[:16]


def _troubles(cells: list[Cell], ran: list[Ran]) -> list[str]:
    notes = []
    for cell, run in zip(cells, ran, strict=True):
        name = f"The cell `{cell.master.name}`" if cell.master and cell.master.name else "A cell"
        if run.stopped:
            notes.append(f"{name} {run.stopped}. Grading went on with the next.")
        elif cell.is_attempt and any(output.kind == "error" for output in run.outputs):
            notes.append(f"{name} raised an error. What could run of it was still used.")
    return notes
