"""Earlier terms' work, which lsq.toml names. It is read for comparing, and never run."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from grader.checks.notebook import notebook_in
from grader.course import limits
from grader.course.folder import Course
from grader.course.settings import read_settings
from grader.grading.rebuild.notebook import rebuild
from grader.grading.rebuild.resemblance import whose_notebook
from grader.grading.record.digests import digest_of_files
from grader.grading.record.store import Store
from grader.grading.task import Task
from grader.grading.traces.answers import texts_of, traces_of
from grader.lms.collect.archive import Entry, Unusable, check_limits, folder_entries, zip_entries


def record_earlier(course: Course, task: Task, basis: str) -> list[str]:
    """Read what has changed since the last run. Returns a note on each place that gave nothing."""
    store, notes = Store(course, task.name), []
    old, new = store.read("earlier") or {}, {}
    for typed in read_settings(course.root).earlier:
        path = (course.root / Path(typed).expanduser()).resolve()
        try:
            entries = _entries(path, course, task.name)
            stamp = digest_of_files(
                [], repr([basis, *((e.origin, e.size, e.time) for e in entries)])
            )
            is_known = old.get(typed, {}).get("stamp") == stamp
            new[typed] = old[typed] if is_known else {"stamp": stamp, "work": _work(entries, task)}
            if not new[typed]["work"]:
                raise Unusable(f"holds no work on {task.name}")
        except (Unusable, OSError) as cause:
            why = f"cannot be read: {cause.strerror}" if isinstance(cause, OSError) else cause
            notes.append(f"Nothing was compared with {typed} (`earlier` in lsq.toml): it {why}.")
    if new != old:
        store.write("earlier", new)
    return notes


def _entries(path: Path, course: Course, assignment: str) -> list[Entry]:
    submitted = course.directory.submitted_directory
    if not path.exists():
        raise Unusable("does not exist")
    if course.root.resolve().is_relative_to(path) or path == (course.root / submitted).resolve():
        raise Unusable("holds this term's own work")
    if path.suffix.lower() == ".ipynb":
        return [each for each in folder_entries(path.parent) if each.origin == path.name]
    if path.is_file():
        entries = zip_entries(path)
    else:
        entries = folder_entries(path / submitted if (path / submitted).is_dir() else path)
    entries = [each for each in entries if each.regular and not each.is_litter]
    # A whole course holds the model answers too, and every other week.
    for folder in (submitted, assignment):
        entries = [each for each in entries if folder in each.path.parts[:-1]] or entries
    return [each for each in entries if each.is_notebook or each.is_zip]


def _work(entries: list[Entry], task: Task) -> dict[str, Any]:
    found = {}
    for entry in _notebooks(entries, limits.NESTED_ZIPS):
        with suppress(Unusable, ValueError):  # one damaged file is no reason to leave out the rest
            notebook = notebook_in(entry.read(), limits.NOTEBOOK_CELLS)
            master = whose_notebook(
                notebook.cells, entry.path.stem, task.masters, task.other_notebooks
            )
            if master and (rebuilt := rebuild(master, notebook)).attempts:
                found[entry.origin] = {"traces": traces_of(rebuilt), "texts": texts_of(rebuilt)}
    return found


def _notebooks(entries: list[Entry], depth: int) -> Iterator[Entry]:
    check_limits(entries, limits.DOWNLOAD_FILES, limits.DOWNLOAD_BYTES)
    for entry in sorted(entries, key=lambda each: each.origin):
        if entry.is_litter or not entry.regular:
            continue
        if entry.is_notebook and entry.size <= limits.NOTEBOOK_BYTES:
            yield entry
        elif entry.is_zip and depth:
            with suppress(Unusable):
                yield from _notebooks(zip_entries(entry.read(), f"{entry.origin}/"), depth - 1)
