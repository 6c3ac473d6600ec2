"""Confine a process on Linux: Landlock for files, seccomp for the rest, rlimits for size.

docs/confinement.md lists the promises. Everything slow is prepared once, before any fork.
"""

import errno
import os
import site
import sys
import sysconfig
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from grader.course.limits import CORES, HEADROOM, MEGABYTE, OPEN_FILES, Limits

LANDLOCK_ABI = 3  # Linux 6.2, the first that can forbid truncating a file

# Calls that reach nothing outside the process, or that Landlock checks. The rest fail.
ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    open openat creat stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents64 readlink readlinkat getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 truncate ftruncate fsync fdatasync umask sendfile
    mmap munmap mremap mprotect madvise brk msync futex rseq set_robust_list
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times pause
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getsockopt
    getpid gettid getuid geteuid getgid getegid getrusage getrandom getcpu uname sysinfo
    sched_yield sched_getaffinity exit exit_group
"""
# Landlock cannot limit these to a folder. They do nothing but report success, as copying a
# file inside the scratch folder needs.
IGNORED_CALLS = "chmod fchmod fchmodat utimensat flock"
CLONE_THREAD = 0x10000


def unavailable() -> str:
    """Why this machine cannot confine a process, or "" if it can."""
    if sys.platform != "linux":
        return "it needs Linux"
    import landlockpy

    if not landlockpy.supported() or landlockpy.abi_version() < LANDLOCK_ABI:
        return "it needs Linux 6.2 or newer, with Landlock switched on"
    if not seccomp_works():
        return "it needs seccomp on an x86-64 or ARM64 processor"
    return ""


def seccomp_works() -> bool:
    import seccompy

    return os.uname().machine in ("x86_64", "aarch64") and seccompy.supported()


class Confinement:
    """Prepared once; `enter` then confines a forked child for good, in a folder inside `runs`."""

    def __init__(
        self, runs: Path, hidden: Iterable[Path], opened: Iterable[Path], limits: Limits
    ) -> None:
        from landlockpy import AccessFS, Ruleset

        self._limits = limits
        self._writing = (
            AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.REFER | AccessFS.MAKE_REG
        ) | (AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR)
        reading = AccessFS.READ_FILE | AccessFS.READ_DIR
        self._files = Ruleset()
        opened = [*opened, *(Path(place) for _, place in limits.readable)]
        for path, whole in readable(hidden, opened):
            rights = reading if whole else AccessFS.READ_DIR
            with suppress(OSError):  # absent here, or not ours to open
                self._files.allow_path(path, rights if path.is_dir() else AccessFS.READ_FILE)
        self._files.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        self._files.allow_path(runs, reading | self._writing)
        self._calls = call_filter()

    def enter(self, scratch: Path) -> None:
        from landlockpy import AccessFS, Ruleset

        limit_resources(self._limits)
        # scikit-learn reads this to find its pools of threads. Kept open, it stays the same file.
        self._maps = os.open("/proc/self/maps", os.O_RDONLY)
        self._files.allow_path("/proc/self/maps", AccessFS.READ_FILE)
        with self._files:
            self._files.restrict()
        # The scratch folder is made anew for each run, so its rule cannot be prepared.
        with Ruleset(handled_fs=self._writing) as writes:
            writes.allow_path(scratch, self._writing)
            writes.allow_path(os.devnull, AccessFS.WRITE_FILE)
            writes.restrict()
        self._calls.load()  # type: ignore[attr-defined]


def make_threads_work() -> None:
    """Let pools of threads do without what confinement keeps from them."""
    from multiprocessing import synchronize

    # Its own locks are files in /dev/shm, for the sake of processes that cannot be started here.
    synchronize.Lock = lambda ctx: threading.Lock()  # type: ignore[assignment, misc]
    os.cpu_count = lambda: CORES


def limit_resources(limits: Limits) -> None:
    import resource

    for kind, most in {
        resource.RLIMIT_AS: address_space(limits.memory_mb) + HEADROOM,
        resource.RLIMIT_FSIZE: limits.file_mb * MEGABYTE,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }.items():
        hard = resource.getrlimit(kind)[1]
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (most, most))


def address_space(extra_mb: int) -> int:
    """This process's present size in bytes, plus an allowance. Linux only."""
    import resource

    pages = int(Path("/proc/self/statm").read_bytes().split()[0])
    return pages * resource.getpagesize() + extra_mb * MEGABYTE


def readable(hidden: Iterable[Path], opened: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """(path, whole) for the Python installation: `whole` is False where it may only be listed."""
    sites = {Path(entry).resolve() for entry in [*site.getsitepackages(), *sys.path]}
    sites = {path for path in sites if path.name in ("site-packages", "dist-packages")}
    loaded = Path("/proc/self/maps").read_text(errors="replace").splitlines()
    libc = next(line[line.index("/") :] for line in loaded if "/libc." in line or "/ld-" in line)
    libraries = {Path(libc).parent, Path(sys.prefix, "lib"), Path(sys.base_prefix, "lib")}
    roots = {path.resolve() for path in [*libraries, Path(sysconfig.get_path("stdlib"))]}
    other_sites = {
        path.resolve()
        for root in roots
        for pattern in ("*-packages", "python*/*-packages")
        for path in root.glob(pattern)
    }
    closed = {path.resolve() for path in hidden}
    # A package may be installed a second time, beside the copy that is in use.
    packages = [path.name for path in closed if (path / "__init__.py").exists()]
    closed |= {folder / name for folder in sites for name in packages}
    closed |= other_sites - sites
    for root in roots | sites:
        yield from _all_but(root, {path for path in closed if path.is_relative_to(root)})
    extras = ["/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom"]
    for path in [*opened, *map(Path, extras)]:
        yield path, True


def _all_but(folder: Path, closed: set[Path]) -> Iterator[tuple[Path, bool]]:
    """Landlock can only grant, so a folder with something closed in it is granted piecemeal."""
    if not closed:
        yield folder, True
    elif folder not in closed and folder.is_dir():
        yield folder, False
        inside = {path: path.relative_to(folder).parts[0] for path in closed}
        for child in folder.iterdir():
            if not child.is_symlink():  # a link may lead anywhere; its target has its own rule
                yield from _all_but(child, {path for path in closed if inside[path] == child.name})


def call_filter() -> object:
    # Not libseccomp: its own binding is not on PyPI, and it needs a C library that pip cannot
    # install. seccompy and landlockpy are young, so pyproject.toml pins the releases we tested.
    import fcntl
    import socket
    import termios

    from seccompy import Action, ArgCmp, CmpOp, Filter

    calls = Filter(default=Action.ERRNO | errno.EPERM)
    for name in ALLOWED_CALLS.split():
        with suppress(ValueError):  # ARM64 lacks the older calls
            calls.allow(name)
    for name in IGNORED_CALLS.split():
        with suppress(ValueError):
            calls.errno(name, 0)
    # Threads, but no processes. The C library tries clone3 first, whose flags cannot be read.
    calls.errno("clone3", errno.ENOSYS)
    calls.allow("clone", args=[ArgCmp(0, CmpOp.MASKED_EQ, CLONE_THREAD, mask=CLONE_THREAD)])
    calls.allow("prlimit64", args={0: 0, 2: 0})  # reading its own limits
    # asyncio needs a connected pair; unlike a datagram socket, it can be aimed nowhere else.
    calls.allow("socketpair", args=[ArgCmp(1, CmpOp.MASKED_EQ, socket.SOCK_STREAM, mask=0xF)])
    calls.allow("fcntl", args=[ArgCmp(1, CmpOp.LE, fcntl.F_SETLKW)])  # not F_SETOWN: it signals
    calls.allow("fcntl", args={1: fcntl.F_DUPFD_CLOEXEC})
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS):
        calls.allow("ioctl", args={1: request})
    # These compile the filter and find the C library now, which a confined child could not.
    assert calls.program and seccomp_works()
    return calls
