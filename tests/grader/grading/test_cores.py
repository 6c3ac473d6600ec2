"""Work that is shared out is all done, and its errors are the caller's."""

import os
import sys

import pytest

from grader.grading import cores

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks only on Linux")


@pytest.fixture(params=[True, False], ids=["forked", "alone"])
def forks(request, monkeypatch):
    monkeypatch.setattr(cores, "can_fork", lambda: request.param)
    monkeypatch.setattr(cores, "cores", lambda: 3)
    return request.param


def test_every_job_is_done_once_by_the_end_of_the_block(tmp_path, forks):
    def sign(job):
        with (tmp_path / str(job)).open("x", encoding="ascii") as file:
            file.write(str(os.getpid()))

    with cores.meanwhile(sign, range(10), least=2):
        pass
    signers = {int((tmp_path / str(job)).read_bytes()) for job in range(10)}
    assert (len(signers), os.getpid() in signers) == ((3, False) if forks else (1, True))


def test_a_job_that_fails_raises_its_own_error(tmp_path, forks):
    paths = [tmp_path / name for name in ("a", "b", "absent/c", "d")]
    with pytest.raises(FileNotFoundError, match="absent"):  # noqa: SIM117
        with cores.meanwhile(lambda path: path.touch(), paths, least=1):
            pass


def test_jobs_are_done_here_if_no_process_can_be_started(tmp_path, forks, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    with cores.meanwhile(lambda name: (tmp_path / name).touch(), "abcd", least=1):
        pass
    assert len(list(tmp_path.iterdir())) == 4


def test_the_core_that_is_kept_is_given_back():
    allowed = os.sched_getaffinity(0)
    with cores.keeping_a_core():
        assert len(os.sched_getaffinity(0)) == max(1, len(allowed) - 1)
    assert os.sched_getaffinity(0) == allowed
