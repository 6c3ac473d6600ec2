"""Nothing is lost and nothing stale survives, however often or rudely grading is run."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from nbgrader.api import Gradebook

from tests.grader.classroom import Classroom, plain_cells
from tests.grader.sources import graded, lsq, nbgrader, save, written

WRONG = "def double(x):\n    return x"


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("course"), essay=True)
    room.hand_in("ann", room.work(why="My reason."))
    room.hand_in("bo", room.work(double=WRONG, why="Another reason."))
    room.lsq("grade", "p")
    return room


@pytest.fixture
def room(graded_once, tmp_path):
    room = Classroom.__new__(Classroom)
    room.root = shutil.copytree(graded_once.root, tmp_path / "course")
    return room


def gradebook(room):
    return Gradebook(f"sqlite:///{room.root}/gradebook.db", "least-squares")


def mark(room, student, points, comment=None):
    with gradebook(room) as book:
        grade = book.find_grade("why", "p", "p", student)
        grade.manual_score, grade.needs_manual_grade = points, False
        book.find_comment("why", "p", "p", student).manual_comment = comment
        book.db.commit()


def standing(room):
    return {name: (row["status"], row["final_score"]) for name, row in room.rows().items()}


def test_a_written_answer_waits_for_its_mark_which_needs_no_regrade(room):
    assert standing(room)["ann"] == ("needs marking", "")
    mark(room, "ann", 1.5, "Say why it is unique.")
    assert "Graded 0 submissions" in room.lsq("grade", "p")
    assert standing(room)["ann"] == ("graded", "11.5")
    assert "Say why it is unique." in room.feedback("ann")


def test_a_written_answer_in_the_wrong_place_goes_to_a_marker_and_a_blank_one_does_not(room):
    room.hand_in("in a code cell", room.work().add("# Because."))
    room.hand_in("blank", room.work())
    room.lsq("grade", "p")
    assert standing(room)["in a code cell"] == ("needs marking", "")
    assert standing(room)["blank"] == ("graded", "10.0")


def test_a_resubmission_is_regraded_and_its_mark_is_flagged_only_if_that_answer_changed(room):
    mark(room, "ann", 2, "Good.")
    mark(room, "bo", 1)
    wrong = {name: f"def {name}(x): return -1" for name in ("double", "total", "spread")}
    tests = ("test_double", "test_total", "test_spread")
    room.hand_in("ann", room.work(why="My reason.", **wrong).without(*tests))
    room.hand_in("bo", room.work(why="A better reason."))
    assert "ann: 10 → 0" in room.lsq("grade", "p")
    assert standing(room) == {"ann": ("graded", "2.0"), "bo": ("needs marking", "")}
    assert room.rows()["bo"]["score"] == "11.0" and "Good." in room.feedback("ann")
    room.lsq("grade", "p", "--force")
    assert standing(room)["bo"][0] == "needs marking"
    mark(room, "bo", 2)
    room.lsq("grade", "p")
    assert standing(room)["bo"] == ("graded", "12.0")


def test_a_broken_or_withdrawn_resubmission_keeps_no_old_score(room):
    room.hand_in("ann", {"p.ipynb": ""})
    shutil.rmtree(room.root / "submitted/bo")
    (room.root / "feedback/bo/p/notes.pdf").write_text("the instructor's own")
    room.lsq("grade", "p")
    assert [row["score"] for row in room.rows().values()] == ["", ""]
    assert [path.name for path in room.root.glob("feedback/bo/p/*")] == ["notes.pdf"]
    with gradebook(room) as book:
        assert [work.score for work in book.find_assignment("p").submissions] == [0, 0]


def test_a_new_seed_means_grading_again(room):
    before = room.rows()
    (room.root / ".lsq/seed").unlink()
    assert "Graded 2 submissions" in room.lsq("grade", "p")
    assert room.rows() == before


def test_adding_a_test_shows_whose_score_changed_and_keeps_the_marks(room):
    mark(room, "ann", 2)
    new = graded("test_negative", "assert double(-1) == -2", 5)
    save(room.root / "source/p/p.ipynb", *plain_cells(), new, written("why", "Because."))
    told = room.lsq("regrade", "p")
    assert "ann: 10 → 15" in told and "bo: 7 →" not in told
    assert standing(room)["ann"] == ("graded", "17.0")
    assert "test_negative" in (room.root / "release/p/p.ipynb").read_text()


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([graded("typo", "assert doubel(1) == 2"), written("why", "Because.")], "own answer fails"),
        ([graded("lacks", "import nowhere"), written("why", "B.")], "named 'nowhere'"),
        ([graded("shell", "import os; os.listdir('/')"), written("why", "B.")], "--unconfined"),
        ([], "holds marks"),
    ],
)
def test_a_failed_mend_changes_nothing(room, cells, cause):
    mark(room, "ann", 2)
    room.lsq("grade", "p")
    kept = [room.root / name for name in ("release/p/p.ipynb", "grades.csv", "gradebook.db")]
    before = [path.read_bytes() for path in kept]
    save(room.root / "source/p/p.ipynb", *plain_cells(), *cells)
    done = lsq("regrade", "p", cwd=room.root)
    assert done.returncode == 1 and cause in done.stderr and "Traceback" not in done.stderr
    assert [path.read_bytes() for path in kept] == before


def test_two_runs_at_once_do_the_work_once(room):
    room.hand_in("cy", room.work())
    with ThreadPoolExecutor() as pool:
        told = "".join(pool.map(lambda _: room.lsq("grade", "p"), range(2)))
    assert "Graded 1 submission" in told and "Graded 0 submissions" in told
    assert room.rows()["cy"]["score"] == "10.0"


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_killed_midway_it_leaves_no_process_and_a_rerun_finishes(room, how):
    expected = {"ann": "10.0", "bo": "7.0"}
    for number in range(70):
        work = room.work(double=WRONG) if number % 3 else room.work()
        room.hand_in(f"s{number}", work.add("import time; time.sleep(0.02)"))
        expected[f"s{number}"] = "7.0" if number % 3 else "10.0"
    command = [sys.executable, "-m", "grader", "grade", "p"]
    with subprocess.Popen(command, cwd=room.root, stderr=subprocess.PIPE, text=True) as run:
        while not any(room.root.glob("autograded/s*")):
            assert run.poll() is None
            time.sleep(0.002)
        family = psutil.Process(run.pid).children(recursive=True)
        os.kill(run.pid, how)
        complaint = run.stderr.read()  # ends when the last process that shares it does
    assert len(family) >= 2 and run.returncode != 0
    assert "Traceback" not in complaint
    room.lsq("grade", "p")
    assert {student: row["score"] for student, row in room.rows().items()} == expected
    assert not [each for each in family if each.is_running() and each.status() != "zombie"]


def test_nbgraders_own_commands_take_the_safe_path(room):
    spy = f"print(open('{room.root}/source/p/p.ipynb').read())"
    room.hand_in("cy[1]", {"p (1).ipynb": room.work(why="So.").add(spy).add(None, like="double")})
    nbgrader("autograde", "p", cwd=room.root)
    shutil.rmtree(room.root / "feedback")
    nbgrader("generate_feedback", "p", cwd=room.root)
    with gradebook(room) as book:
        assert book.find_submission("p", "cy[1]").score == 10
    assert "PermissionError" in room.feedback("cy[1]")
    assert "HIDDEN" not in room.feedback("cy[1]")


def test_without_confinement_it_stops_and_names_the_flag_which_works_by_spawning(room, monkeypatch):
    from grader.basics.errors import UserError
    from grader.commands import grade as assignment
    from grader.course.folder import Course

    monkeypatch.setattr(assignment, "unavailable", lambda: "it needs Linux")
    with pytest.raises(UserError, match="--unconfined"):
        assignment.grade_assignment(Course.open(room.root), "p")
    monkeypatch.setenv("LSQ_START_METHOD", "spawn")
    room.hand_in("ann", room.work("c", predict="import os; os._exit(1)"), "c")
    room.lsq("grade", "c", "--unconfined")
    assert room.rows("c")["ann"]["score"] == "7.0"


@pytest.mark.parametrize("assignment", ["p", "unknown"])
def test_processes_that_were_started_early_leave_nothing(room, tmp_path, monkeypatch, assignment):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    done = lsq("grade", assignment, "--force", cwd=room.root)
    assert done.returncode == (assignment != "p") and not list(temporary.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="it counts cores as Linux does")
def test_workers_that_were_started_early_follow_the_courses_settings(room):
    settings, config = room.root / "lsq.toml", room.root / "nbgrader_config.py"
    settings.write_text("unconfined = true\n", encoding="utf-8")
    with config.open("a", encoding="utf-8") as file:
        file.write("\nimport os\nos.environ['COURSE_WORD'] = 'quince'\n")
    probe = "import os; print(os.environ['COURSE_WORD'], len(os.sched_getaffinity(0)), 'cores')"
    room.hand_in("cy", room.work().add(probe, before="double"))
    assert lsq("grade", "p", cwd=room.root).returncode == 0
    assert f"quince {len(os.sched_getaffinity(0))} cores" in room.feedback("cy")
