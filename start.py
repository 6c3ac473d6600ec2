"""Set up the course in .venv, then open it or test it. This needs nothing but Python.

python start.py [DIR] [--no-open]    open the course in DIR (my-course, beside this file)
python start.py test [ARGUMENTS]     run every test; the arguments go to pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before anything is installed)
        sys.exit("The course needs Python 3.11 or newer. Get it from python.org, then try again.")
    if {"-h", "--help"} & set(arguments):
        print(__doc__)
        return 0
    if arguments[:1] == ["test"]:
        install(".[dev]")
        os.chdir(HERE)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core
        return hand_over("pytest", "--numprocesses=auto", *arguments[1:])
    install(".")
    if all(argument.startswith("-") for argument in arguments):
        arguments = [str(HERE / "my-course"), *arguments]
    return hand_over("grader", "learn", *arguments)


def install(target: str) -> None:
    """Install `target` in .venv, unless that was done with this pyproject.toml in this place."""
    wanted = hashlib.sha256((HERE / "pyproject.toml").read_bytes() + bytes(HERE)).hexdigest()
    stamp = VENV / f"installed{target.removeprefix('.')}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return
    print("Setting up the course in .venv. The first time, this takes a few minutes.", flush=True)
    if subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit(
            f"Could not make {VENV}. Check that you can write to that folder. On Debian or "
            "Ubuntu, install the package python3-venv too."
        )
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", target], cwd=HERE):
        sys.exit("The install failed, as pip says above. Check your connection, then try again.")
    stamp.write_text(wanted, encoding="ascii")


def hand_over(module: str, *arguments: str) -> int:
    """Run a module as if .venv were activated. From here on, Ctrl-C is that program's to handle."""
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([PYTHON, "-m", module, *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command again to finish setting up.")
