"""Grade the model answers first. Where they fail, so would every student."""

from grader.errors import UserError
from grader.grading.graded import Graded
from grader.grading.submission import grade_notebook, model_answers
from grader.grading.task import Task
from grader.run.launcher import Launcher


def rehearse(task: Task, launcher: Launcher) -> None:
    """Raise unless the model answers pass. This also loads the assignment's imports."""
    graded = Graded()
    for master in task.masters:
        run = grade_notebook(task, launcher, model_answers(master), task.support_files, graded)
        launcher.preload(run.modules())
    for item in graded.items:
        if item.automatic and item.fault and not item.points:
            raise UserError(
                f"Your own answer fails the test {item.cell!r}, so students would too. Mend the "
                "test or the answer in source/. Neither may need the network, another program, or "
                f"a file that students are not given.\n{item.message}\n{item.evidence}".strip()
            )
