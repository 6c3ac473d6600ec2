"""Judge the answers of a notebook that runs in another process."""

from typing import Any

from grader.exercises.definition import Exercise
from grader.judge.examiner import Examiner, StandIns
from grader.run.notebook import NotebookRun
from grader.run.probe import Trial


def examiner_of(run: NotebookRun) -> Examiner:
    def call(exercise: Exercise, inputs: list[tuple[Any, ...]], stand_ins: StandIns) -> Trial:
        return run.probe(exercise.name, inputs, exercise.rules, exercise.allowed, stand_ins)

    return Examiner(call)
