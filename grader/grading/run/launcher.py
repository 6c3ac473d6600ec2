"""Start and stop the processes that run notebooks, one at a time."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import psutil

from grader.basics.errors import UserError
from grader.basics.files import remove_tree
from grader.course.limits import MEGABYTE, Limits
from grader.course.toolkit import toolkit
from grader.grading.run.connection import Connection
from grader.grading.run.stopwatch import Stopwatch
from grader.grading.run.wire import Channel

ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
ENVIRONMENT = {
    **ONE_THREAD,
    "JOBLIB_MULTIPROCESSING": "0",  # any n_jobs then means one job after another
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MALLOC_ARENA_MAX": "1",
    # Reuse arrays' memory, as fresh pages are slow. glibc would reach these values only in time.
    "MALLOC_MMAP_THRESHOLD_": str(32 * MEGABYTE),
    "MALLOC_TRIM_THRESHOLD_": str(64 * MEGABYTE),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # and take fresh ones 2 MB at a time, if allowed
}
# These tell Python and its libraries how to run on this machine. Nothing else is inherited.
NEEDED_TO_START = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class Launcher:
    """Forks from a warm template on Linux, and spawns a new Python elsewhere.

    `hidden` folders stay unreadable even if they lie inside the Python installation.
    `warm` trades a slower start for faster notebooks, which pays from the second one on.
    `unprivileged` confines without Landlock, for root alone: see grader.grading.run.unprivileged.
    `template` is a confined one that was started early.
    """

    def __init__(
        self,
        limits: Limits | None = None,
        *,
        confined: bool = True,
        hidden: Iterable[Path] = (),
        warm: bool = True,
        unprivileged: bool = False,
        template: "Template | None" = None,
    ) -> None:
        self.limits, self.confined = limits or Limits(), confined
        if confined or os.environ.get("LSQ_START_METHOD", sys.platform) == "linux":
            template = template or Template(confined, warm)
        self._source = template or _Spawner(ahead=warm)
        self.home = self._source.home
        self._student = _lay_out(self.home, self.limits)
        self.scratch = self._student / "work"
        self._channel: Channel | None = None
        self._may_defer = True
        if template:
            setup = {"runs": str(self._student), "limits": asdict(self.limits)}
            setup |= {"hidden": [str(path) for path in hidden]}
            template.tell(setup | {"confined": confined, "unprivileged": unprivileged})

    def start(self, files: Mapping[str, Path | bytes], folder: str = "work") -> Connection:
        """A new process in a new folder that holds copies of `files`. It stops the last one."""
        self.stop()
        self.scratch, size = self._student / folder, 0
        self.scratch.mkdir()
        for name, original in files.items():
            copy = self.scratch / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(original, bytes):
                copy.write_bytes(original)
            else:
                shutil.copyfile(original, copy)
            size += copy.stat().st_size
        with _or_say_that_it_died():
            self._channel = Channel(self._source.start(self.scratch, size), read_ahead=True)
            pid = int(self._channel.receive())
            stopwatch = Stopwatch(pid, lambda: self._source.interrupt(pid), not self.confined)
        return Connection(self._channel, stopwatch, self._may_defer)

    def load_deferred(self) -> None:
        """Load for good what most notebooks do without. None that needs it runs without it."""
        self._may_defer = False
        self.preload(toolkit().deferred)

    def stop(self) -> None:
        if channel := self._channel:
            self._channel = None
            with _or_say_that_it_died():
                self._source.stop()
            channel.close()
        remove_tree(self.scratch)

    def preload(self, modules: list[str]) -> None:
        """Import these once, for all the notebooks to come."""
        self.stop()
        with _or_say_that_it_died():
            self._source.preload(modules)

    def close(self) -> None:
        self._source.close()
        if self._channel:
            self._channel.close()
        remove_tree(self.home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _lay_out(home: Path, limits: Limits) -> Path:
    """Make a stand-in for autograded/STUDENT, from which relative paths reach what is readable."""
    above = max([Path(way).parts.count("..") for way, _ in limits.readable], default=0)
    course = home.joinpath(*["up"] * above, "course")
    (student := course / "autograded" / "student").mkdir(parents=True)
    for start in (course, student.parent):  # the second is for paths as from source/ASSIGNMENT
        for way, place in sorted(limits.readable):
            link = Path(os.path.normpath(start / way))
            if link.is_relative_to(home) and link.resolve() == link and not link.exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                with suppress(OSError):
                    link.symlink_to(place, target_is_directory=Path(place).is_dir())
                if Path(place).exists() and not link.exists():  # on Windows, links are a privilege
                    (shutil.copytree if Path(place).is_dir() else shutil.copyfile)(place, link)
    return student


@contextmanager
def _or_say_that_it_died() -> Iterator[None]:
    try:
        yield
    except (EOFError, ConnectionError, psutil.NoSuchProcess):
        raise UserError(
            "The process that runs notebooks was killed, or could not start. Unless an error above "
            "says why, the machine may be short of memory. Run the command again."
        ) from None


def _new_home() -> Path:
    return Path(tempfile.mkdtemp(prefix="lsq-")).resolve()


class Template:
    """The grader's end of a template: see grader.grading.run.template."""

    def __init__(self, confined: bool, warm: bool) -> None:
        self.home = _new_home()
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = _python("template", self.home, confined, [theirs])
        self.tell({"warm": warm or confined, "toolkit": asdict(toolkit())})

    def start(self, scratch: Path, size_of_files: int) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"f"], [theirs.fileno()])
            self.tell([str(scratch), size_of_files])
        return ours

    def interrupt(self, pid: int) -> None:
        with suppress(ProcessLookupError):  # the template keeps this id taken until `stop`
            os.kill(pid, signal.SIGINT)

    def stop(self) -> None:
        self._control.sendall(b"s")
        if not self._control.recv(1):
            raise EOFError

    def preload(self, modules: list[str]) -> None:
        self._control.sendall(b"m")
        self.tell(modules)

    def close(self) -> None:
        """Have it stop its child and leave."""
        with self._control, suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
            while self._control.recv(1):
                pass
        self._process.wait()

    def discard(self) -> None:
        self._process.kill()
        self.close()
        remove_tree(self.home)

    def tell(self, details: object) -> None:
        Channel(self._control).send(json.dumps(details).encode())


class _Spawned:
    """A new Python, which gets ready and then waits for its bell: see grader.grading.run.kernel."""

    def __init__(self, home: Path) -> None:
        (self.line, their_line), (self.bell, their_bell) = socket.socketpair(), socket.socketpair()
        self._theirs = [their_line, their_bell]
        self._process = _python("kernel", home, False, self._theirs)

    def begin(self, scratch: Path) -> None:
        if sys.platform == "win32":
            # Sockets are not inherited there, and in a venv the real Python is a grandchild.
            assert self._process.stdin and self._process.stdout
            if not (pid := next((s for s in self._process.stdout if s.strip().isdigit()), None)):
                raise EOFError
            with self._process.stdin as told:
                told.write(b" ".join(each.share(int(pid)).hex().encode() for each in self._theirs))
        for each in self._theirs:
            each.close()
        Channel(self.bell).send(os.fsencode(scratch))

    def kill(self) -> None:
        with suppress(psutil.Error):
            if sys.platform == "win32":
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    child.kill()
                    child.wait()  # until it has gone, its folder cannot be deleted
            else:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        with self._process:  # closes its pipes, and waits
            for each in (self.line, self.bell, *self._theirs):
                each.close()


class _Spawner:
    """Gives each notebook a new Python. With `ahead`, the next one starts while this one works."""

    def __init__(self, ahead: bool) -> None:
        self.home, self._ahead = _new_home(), ahead
        self._started = [_Spawned(self.home)]

    def start(self, scratch: Path, size_of_files: int) -> socket.socket:
        while len(self._started) < 1 + self._ahead:
            self._started.append(_Spawned(self.home))
        self._started[0].begin(scratch)
        return self._started[0].line

    def interrupt(self, pid: int) -> None:
        with suppress(OSError):
            self._started[0].bell.sendall(b"!")

    def stop(self) -> None:
        self._started.pop(0).kill()

    def preload(self, modules: list[str]) -> None:
        pass  # each process would pay for them itself, needed or not

    def close(self) -> None:
        while self._started:
            self.stop()


def _python(
    module: str, home: Path, confined: bool, sockets: list[socket.socket]
) -> subprocess.Popen[bytes]:
    """Run one of this folder's modules, out of reach of Ctrl-C, and hand it `sockets`."""
    inherited = NEEDED_TO_START if confined else os.environ
    environment = {"USER": "student", "LOGNAME": "student", "PATH": os.defpath, "LANG": "C.UTF-8"}
    environment |= {name: os.environ[name] for name in inherited if name in os.environ}
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    environment |= ENVIRONMENT | {
        "IPYTHONDIR": str(home),
        "MPLCONFIGDIR": str(cache / "lsq" / "matplotlib"),  # a font list, and no user's style
        "PYTHONPATH": str(Path(__file__).parents[3]),
    }
    if "-packages" in environment["PYTHONPATH"]:  # installed, so Python finds it unaided
        del environment["PYTHONPATH"]
    handles = [each.fileno() for each in sockets]
    options: dict[str, Any] = {"pass_fds": handles, "start_new_session": True}
    streams = subprocess.DEVNULL
    if sys.platform == "win32":
        options, streams = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}, subprocess.PIPE
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.{module}", *map(str, handles)],
        env=environment,
        cwd=home,
        stdin=streams,
        stdout=streams,
        **options,
    )
