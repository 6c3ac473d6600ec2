"""Small source notebooks, and `lsq` and `nbgrader` as a user runs them."""

import os
import subprocess
import sys
import sysconfig

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def role(name, points=None, solution=False):
    found = {"grade_id": name, "grade": points is not None, "solution": solution}
    found |= {"locked": not solution, "task": False, "schema_version": 3}
    return {"nbgrader": found | ({} if points is None else {"points": points})}


def answer(name, source):
    return new_code_cell(source, metadata=role(name, solution=True))


def graded(name, source, points=1):
    return new_code_cell(source, metadata=role(name, points))


def written(name, source):
    return new_markdown_cell(source, metadata=role(name, 2, solution=True))


def save(path, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells), metadata=KERNEL | metadata), path)
    return path


def run(module, *arguments, cwd):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {"PATH": path, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )


def lsq(*arguments, cwd):
    return run("grader", *arguments, cwd=cwd)


def nbgrader(*arguments, cwd):
    done = run("nbgrader", *arguments, cwd=cwd)
    assert done.returncode == 0, done.stderr
