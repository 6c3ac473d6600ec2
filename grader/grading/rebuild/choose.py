"""Among a student's files, find the work for each of the assignment's notebooks."""

from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from grader.checks.notebook import Cell, Notebook, what_it_is
from grader.course import limits
from grader.course.master import Master
from grader.grading.rebuild.assemble import Rebuilt
from grader.grading.rebuild.beside import add_document, compare_copy, look_beside
from grader.grading.rebuild.handed_in import NOT_COLLECTED, Unreadable, left_out, read_notebook
from grader.grading.rebuild.matching import Doubt
from grader.grading.rebuild.notebook import rebuild
from grader.grading.rebuild.resemblance import OtherNotebook, copy_of, possible_work, whose_notebook


def rebuild_all(
    masters: list[Master],
    files: dict[str, Path],
    others: Sequence[OtherNotebook] = (),
    given: Collection[Path] = (),
) -> list[Rebuilt]:
    """One rebuilt notebook for each master. Raises Unreadable rather than give an unfair zero."""
    if sum(".ipynb" in name.lower() for name in files) > limits.SUBMISSION_NOTEBOOKS:
        raise Unreadable(f"more than {limits.SUBMISSION_NOTEBOOKS} notebooks handed in")
    versions: dict[str, dict[str, Rebuilt]] = {master.name: {} for master in masters}
    broken, foreign, rest = {}, {}, dict(files)
    likely_first = sorted(filter(_may_be_notebook, files), key=lambda n: ".ipynb" not in n.lower())
    for name in likely_first[: limits.SUBMISSION_NOTEBOOKS]:
        try:
            read = read_notebook(files[name])
        except Unreadable as cause:
            if ".ipynb" in name.lower():
                broken[name] = str(cause)
                del rest[name]
            continue
        del rest[name]
        if master := whose_notebook(read.cells, PurePosixPath(name).stem, masters, others):
            versions[master.name][name] = version = rebuild(master, read)
            if read.is_cp1252:
                version.repairs.insert(
                    0, f"{name} was not saved as UTF-8; it was read as Windows-1252."
                )
        else:
            foreign[name] = read.cells

    chosen = {
        name: _best(name, found, beside_others=bool(broken or foreign))
        for name, found in versions.items()
        if found
    }
    needed = [each for each in masters if any(cell.has_points for cell in each.cells)] or masters
    lacking = any(master.name not in chosen for master in needed)
    is_blank = not all(chosen[each.name].attempts for each in needed if each.name in chosen)
    if not chosen or (broken and (lacking or is_blank)) or (foreign and lacking):
        causes = [*broken.values(), *(_what_else(*each, others) for each in foreign.items())]
        raise Unreadable("; ".join(causes) or _no_notebook(files))
    notebooks = [chosen.get(each.name) or _absent(each, each in needed) for each in masters]
    for name, fault in broken.items():
        notebooks[0].flags.append(reason := f"{fault}, so it was not graded.")
        for notebook in notebooks:
            notebook.doubts.append(Doubt(reason, None, name))
    for name, cells in foreign.items():
        notebooks[0].repairs.append(f"{_what_else(name, cells, others)}, so it was not run.")
        if own := possible_work(cells, others):
            for notebook in notebooks:
                add_document(notebook, name, "\n".join(c.source for c in own if c.is_code))
    if rest:
        look_beside(notebooks, rest, given)
    for notebook in notebooks:
        notebook.files = files
    return notebooks


def _what_else(name: str, cells: list[Cell], others: Sequence[OtherNotebook]) -> str:
    said = f"{name} is not this assignment's notebook"
    if not (known := copy_of(cells, others)):
        return said
    week = known[0].assignment
    return f"{said} but that of {week}" if week else f"{said} but a lesson"


def _may_be_notebook(name: str) -> bool:
    return ".ipynb" in name.lower() or PurePosixPath(name).suffix.lower() in (".json", ".txt", "")


def _best(notebook: str, versions: dict[str, Rebuilt], beside_others: bool) -> Rebuilt:
    """The version with the most answers. On a tie, the one with the assignment's own name."""
    expected = f"{notebook}.ipynb"
    name = max(versions, key=lambda name: (versions[name].attempts, name == expected, name))
    best = versions[name]
    if (beside_others and name != expected) or len(versions) > 1:
        among = f", the most complete of {len(versions)} copies" if len(versions) > 1 else ""
        best.repairs.insert(0, f"The file that was graded is {name}{among}.")
    for other, version in versions.items():
        if other != name:
            compare_copy(best, name, version, other)
    return best


def _absent(master: Master, is_needed: bool) -> Rebuilt:
    reason = f"{master.name}.ipynb was not handed in."
    cells = rebuild(master, Notebook([], [])).cells
    return Rebuilt(master, cells, flags=[reason] * is_needed, doubts=[Doubt(reason)])


def _no_notebook(files: dict[str, Path]) -> str:
    if not files:
        return "no files handed in"
    if NOT_COLLECTED in files:
        return f"no notebook could be collected: {left_out(files[NOT_COLLECTED])}"
    name, path = next(iter(files.items()))
    with path.open("rb") as file:
        return f"no notebook handed in: {name} is {what_it_is(file.read(200))}"
