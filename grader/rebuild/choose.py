"""Among a student's files, find the work for each of the assignment's notebooks."""

import sys
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from grader.course.master import Master
from grader.rebuild.assemble import Rebuilt, rebuild
from grader.rebuild.identify import resemblance
from grader.rebuild.reading import Unreadable, read_cells, what_it_is

MAX_FILES = 1000
MAX_FOLDER_MB = 500
MAX_NOTEBOOKS = 50
LITTER = ("__MACOSX", "__pycache__", "timestamp.txt")


def files_in(folder: Path) -> dict[str, Path]:
    """The student's files by relative path. A link could lead to anything, so none is followed."""
    files, pending, size = {}, [folder], 0
    while pending:
        for path in sorted(pending.pop().iterdir()):
            if path.name.startswith(".") or path.name in LITTER or path.is_symlink():
                continue
            if path.is_dir():
                pending.append(path)
            elif path.is_file():
                files[path.relative_to(folder).as_posix()] = path
                size += path.stat().st_size
            if len(files) + len(pending) > MAX_FILES or size > MAX_FOLDER_MB * 2**20:
                raise Unreadable(f"more than {MAX_FILES:,} files or {MAX_FOLDER_MB} MB handed in")
    return files


def rebuild_all(masters: list[Master], files: dict[str, Path]) -> list[Rebuilt]:
    """One rebuilt notebook for each master. Raises Unreadable rather than give an unfair zero."""
    names = [name for name in files if _may_be_notebook(name)]
    if len(names) > MAX_NOTEBOOKS:
        raise Unreadable(f"more than {MAX_NOTEBOOKS} notebooks handed in")
    versions: dict[str, dict[str, Rebuilt]] = {master.name: {} for master in masters}
    broken, foreign = [], []
    for name in names:
        try:
            cells, repairs = read_cells(files[name])
        except Unreadable as cause:
            broken += [str(cause)] * (".ipynb" in name.lower())
            continue
        stem = PurePosixPath(name).stem
        score, _, master = max(
            ((resemblance(each, cells), each.name == stem, each) for each in masters),
            key=lambda ranked: ranked[:2],
        )
        if score < 0.5:
            foreign.append(f"{name} is not this assignment's notebook")
            continue
        versions[master.name][name] = rebuild(master, cells)
        versions[master.name][name].repairs[:0] = repairs

    chosen = {name: _best(name, found) for name, found in versions.items() if found}
    whole = len(chosen) == len(masters) and all(each.attempts for each in chosen.values())
    if not chosen or (broken and not whole) or (foreign and len(chosen) < len(masters)):
        raise Unreadable("; ".join(broken + foreign) or _no_notebook(files))
    notebooks = [chosen.get(master.name) or _absent(master) for master in masters]
    notebooks[0].flags += [f"{cause}, and was passed over." for cause in broken]
    notebooks[0].repairs += [f"{cause}, and was passed over." for cause in foreign]
    return notebooks


def own_support_files(files: dict[str, Path]) -> dict[str, Path]:
    """The student's data and modules, less any that would pose as an installed library."""
    return {
        name: path
        for name, path in files.items()
        if not name.lower().endswith(".ipynb") and not _shadows_a_library(name)
    }


def _shadows_a_library(name: str) -> bool:
    module = PurePosixPath(name).parts[0].removesuffix(".py")
    if not name.endswith(".py") or not module.isidentifier():
        return False
    if module in sys.modules or module in sys.stdlib_module_names:
        return True
    found = find_spec(module)
    return bool(found and "-packages" in str(found.origin))


def _may_be_notebook(name: str) -> bool:
    return ".ipynb" in name.lower() or PurePosixPath(name).suffix.lower() in (".json", ".txt", "")


def _best(notebook: str, versions: dict[str, Rebuilt]) -> Rebuilt:
    """The version with the most answers. On a tie, the one with the assignment's own name."""
    expected = f"{notebook}.ipynb"
    name = max(versions, key=lambda name: (versions[name].attempts, name == expected, name))
    best = versions[name]
    if name != expected or len(versions) > 1:
        among = f", the fullest of {len(versions)} copies" if len(versions) > 1 else ""
        best.repairs.insert(0, f"The file that was graded is {name}{among}.")
    for other, version in versions.items():
        if _answers(version) - _answers(best):
            best.flags.append(f"{other} holds different answers from {name}, which was graded.")
    return best


def _answers(version: Rebuilt) -> set[str]:
    return {cell.source for cell in version.cells if cell.is_attempt}


def _absent(master: Master) -> Rebuilt:
    flag = f"{master.name}.ipynb was not handed in, so its exercises earn nothing."
    return Rebuilt(master, rebuild(master, []).cells, flags=[flag])


def _no_notebook(files: dict[str, Path]) -> str:
    if not files:
        return "no files handed in"
    name, path = next(iter(files.items()))
    with path.open("rb") as file:
        return f"no notebook handed in: {name} is {what_it_is(file.read(200))}"
