"""Grade one submission: rebuild it, run it, and judge what came back."""

from collections.abc import Mapping
from pathlib import Path

from grader.course.master import Master
from grader.course.result import Item, Result, key_of
from grader.grading.by_hand import await_marker, digest_of, raise_doubts, work_behind
from grader.grading.execution import run_and_judge
from grader.grading.figures import draw_figures
from grader.grading.points import score_test
from grader.grading.rebuild.assemble import Rebuilt, RebuiltCell
from grader.grading.rebuild.choose import rebuild_all
from grader.grading.rebuild.handed_in import Unreadable, files_in, own_support_files
from grader.grading.record.autograded import autograded_notebook
from grader.grading.record.shown import shown_cells
from grader.grading.run.launcher import Launcher
from grader.grading.run.notebook import NotebookRun
from grader.grading.task import Task
from grader.grading.traces.answers import traces_of


def grade_submission(task: Task, launcher: Launcher, folder: Path) -> Result:
    try:
        handed_in = files_in(folder)
        given = [*task.support_files.values(), *task.hidden_files.values(), *task.source_files]
        notebooks = rebuild_all(task.masters, handed_in, task.other_notebooks, given)
    except Unreadable as cause:
        return Result(unreadable=str(cause))
    except OSError as error:
        return Result(unreadable=f"{Path(error.filename or folder).name}: {error.strerror}")
    files, graded = files_to_run_with(task, handed_in), Result()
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
        RebuiltCell(cell.model if cell.is_answer else cell.node["source"], cell.is_code, cell)
        for cell in master.cells
    ]
    return Rebuilt(master, cells)


def grade_notebook(
    task: Task, launcher: Launcher, notebook: Rebuilt, files: Mapping[str, Path], graded: Result
) -> NotebookRun:
    """Add one notebook's findings to `graded`."""
    master, cells = notebook.master, notebook.cells
    execution = run_and_judge(task, launcher, notebook, files)
    visible, scored, checks = execution.visible.ran, execution.scored, execution.checks
    draw_figures(visible, task.gallery)
    draw_figures(scored.ran, task.gallery)
    items: dict[RebuiltCell, Item] = {}
    for at, cell in enumerate(cells):
        if not (cell.master and cell.master.has_points):
            continue
        item = Item(master.name, cell.master.name, cell.master.name, cell.master.points, True)
        if cell.master.is_test:
            score_test(item, scored.ran[at], visible[at], checks[at], notebook.flags)
            item.doubt = execution.doubt(at) if (item.points or 0) < item.max_points else ""
        else:
            await_marker(item, notebook, at)
        raise_doubts(item, notebook, cell)
        items[cell] = item
        attached = [notebook.files[name] for name in item.files]
        graded.answers[key_of(item)] = digest_of(work_behind(cells, at), attached)
    notebook.repairs += execution.repairs()
    notebook.flags += execution.flags()
    graded.try_again |= execution.try_again
    if any(not item.automatic for item in items.values()):
        notebook.repairs += [
            f"{name} was passed on to the marker." for name in notebook.documents[:10]
        ]

    graded.items += items.values()
    graded.blank_answers += [
        f"{master.name}/{cell.master.name}"
        for at, cell in enumerate(cells)
        if cell.master and cell.master.is_answer and not work_behind(cells, at)
        if not (cell in items and items[cell].files)
    ]
    graded.repairs += _saying_where(task, master, notebook.repairs)
    graded.flags += _saying_where(task, master, notebook.flags)
    graded.autograded[master.name] = autograded_notebook(notebook, scored.ran, items)
    graded.shown[master.name] = shown_cells(notebook, visible)
    graded.traces |= traces_of(notebook, items)
    return scored


def _saying_where(task: Task, master: Master, notes: list[str]) -> list[str]:
    """Each note once, with its notebook's name if the assignment has several."""
    file = f"{master.name}.ipynb"
    return [
        note if len(task.masters) == 1 or file in note else f"{file}: {note}"
        for note in dict.fromkeys(notes)
    ]
