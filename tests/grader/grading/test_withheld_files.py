"""A file of answers beside the source reaches no student through grading."""

from tests.grader.classroom import Classroom, plain_cells
from tests.grader.sources import graded, save

ANSWERS = "### BEGIN SOLUTION\nKEPT_BACK = 21\n### END SOLUTION\n"


def test_only_the_hidden_tests_that_name_a_withheld_file_get_it(tmp_path):
    room = Classroom(tmp_path)
    test = "import key\nassert double(key.KEPT_BACK) == 42"
    hidden = f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"
    save(tmp_path / "source/p/p.ipynb", *plain_cells(), graded("test_key", hidden))
    for name in ("key.py", "p.py"):
        (tmp_path / "source/p" / name).write_text(ANSWERS)
    room.hand_in("spy", room.work().add("print(open('key.py').read())\nprint(open('p.py').read())"))
    room.hand_in(
        "thief", room.work(double="from p import *\ndouble = lambda x: 2 * x + 0 * KEPT_BACK")
    )
    room.lsq("grade", "p")
    assert {name: row["score"] for name, row in room.rows().items()} == {
        "spy": "11.0",
        "thief": "7.0",
    }
    assert "KEPT_BACK" not in room.feedback("spy")
