"""Files beside the notebook: lost points are final only if no work can be in them."""

import json

import pytest

from grader.grading.rebuild.handed_in import Unreadable
from grader.grading.rebuild.resemblance import OtherNotebook
from tests.grader.classroom import Work
from tests.grader.grading.rebuild.desk import ESSAY, RIGHT, WRONG, master_of, week_one, work
from tests.grader.sources import answer, graded, written

DOUBLE = {"test_double", "test_cost"}  # `cost` calls `double`


def text_notebook(source):
    return {"cells": [{"cell_type": "markdown", "source": source}]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("essay.pdf", "%PDF-1.7"),
        ("Essay.DOCX", b"PK\x03\x04"),
        ("scan.jpg", b"\xff\xd8\xff"),
        ("IMG_1.heic", b"\0\0\0 ftyp"),
        ("answer.txt", ESSAY),
        ("answer", ESSAY),
        ("onlinetext.html", f"<p>{ESSAY}</p>"),
        ("essay.ipynb", text_notebook(ESSAY)),
        ("p (1).ipynb", "the essay"),
    ],
)
def test_a_written_answer_in_another_file_needs_marking(outcome, name, content):
    if content == "the essay":
        content = work(double=None, cost=None)
    got = outcome({"p.ipynb": work(why=None, root="root = 5"), name: content})
    essay = got.items["why"]
    assert (essay.points, essay.doubt, essay.files) == (None, "", [name])
    assert name in essay.answer
    assert got.lost == {"test_root"}
    assert got.doubted == ({"test_root"} if name == "p (1).ipynb" else set())


def test_data_and_the_assignments_own_files_leave_a_zero_final(outcome, tmp_path):
    given = {"README.md": "Read me.\nTwice.\n", "sheet.pdf": "%PDF-1", "tools.py": "x = 1\n"}
    for name, text in given.items():
        (tmp_path / name).write_text(text)
    notebook = work(why=None, double=None).add(
        "lambda: (open('words.txt'), save('plot.png'))", "root"
    )
    files = {"README.md": "Read me.\r\nTwice.\r\n", "sheet-1.pdf": "%PDF-1", "tools.py": "x = 1\n"}
    files |= {"d.csv": "a,b", "m.npy": b"\x93", "out.txt": "x\n1\n2.5\n", "words.txt": "a b"}
    files |= {"plot.png": b"\x89PNG", "requirements.txt": "numpy", "empty.txt": ""}
    files |= {
        "Untitled.ipynb": {"cells": []},
        "p.py": "\n".join(c["source"] for c in notebook["cells"]),
    }
    got = outcome({"p.ipynb": notebook} | files, given=[tmp_path / name for name in given])
    assert (got.lost, got.doubted) == (DOUBLE | {"why"}, set())


def test_another_weeks_notebook_is_no_answer(outcome):
    week = OtherNotebook(frozenset(["Week two"]), frozenset(), "two")
    got = outcome({"p.ipynb": work(why=None), "q.ipynb": text_notebook("Week two")}, others=[week])
    assert (got.lost, got.doubted) == ({"why"}, set())


@pytest.mark.parametrize(
    ("double", "name", "content"),
    [
        (WRONG, "old.ipynb", lambda: work(root=None, push=None)),
        (None, "answers.py", lambda: RIGHT["double"]),
        (None, "p.py", lambda: f"{RIGHT['double']}\n{work(root=None).cell('root')['source']}"),
        (WRONG, "answers.py", lambda: RIGHT["double"]),
        (None, "code.txt", lambda: RIGHT["double"]),
    ],
)
def test_another_version_of_an_answer_puts_only_its_points_in_doubt(outcome, double, name, content):
    other = content()
    if isinstance(other, Work):
        other.edit("first", source="answer = 'z'")
    got = outcome({"p.ipynb": work(double=double, first="answer = 'z'"), name: other})
    assert (got.lost, got.doubted) == (DOUBLE | {"test_first"}, DOUBLE)
    assert name in got.items["test_double"].doubt
    assert got.items["test_double"].files == [name]


def test_a_copy_with_a_different_helper_is_a_doubt(outcome):
    def using(factor):
        return work(double="double = lambda x: K * x").add(f"K = {factor}", "double")

    assert outcome({"p.ipynb": using(3), "b.ipynb": using(2)}).doubted == DOUBLE
    assert outcome({"p.ipynb": using(3), "b.ipynb": using(3)}).doubted == set()


UNREAD = {"b.ipynb": '{"cells": [', "not-collected.txt": "big.zip: too large", "work.rar": "Rar!"}


@pytest.mark.parametrize("name", UNREAD)
def test_what_could_not_be_read_puts_every_lost_point_in_doubt(outcome, name):
    got = outcome({"p.ipynb": work(root="root = 5", why=None), name: UNREAD[name]})
    assert got.doubted == got.lost == {"test_root", "why"}
    assert outcome({"p.ipynb": work(), name: UNREAD[name]}).doubted == set()


def test_nothing_collected_gives_the_reason(outcome):
    with pytest.raises(Unreadable, match=r"big\.zip: too large"):
        outcome({"not-collected.txt": UNREAD["not-collected.txt"]})


def test_a_blank_notebook_beside_a_document_is_in_doubt_throughout(outcome):
    got = outcome({"p.ipynb": work(**dict.fromkeys(RIGHT)), "p.pdf": "%PDF"})
    assert got.doubted == got.lost and len(got.lost) == 6


def test_a_module_that_is_imported_from_a_folder_was_graded(outcome):
    notebook = work(root=None).add("if False:\n    from mine import crop", "double")
    got = outcome({"p.ipynb": notebook, "lib/mine.py": "def crop(): pass"})
    assert (got.lost, got.doubted) == ({"test_root"}, set())


def test_a_figure_that_the_model_answer_saves_is_no_answer(outcome):
    master = master_of([answer("x", "x = save('result.png')"), graded("test_x", "assert x")])
    got = outcome({"p.ipynb": master.released, "result.png": b"\x89PNG"}, [master])
    assert (got.lost, got.doubted) == ({"test_x"}, set())


def test_an_own_module_that_a_library_hides_is_a_doubt(outcome):
    got = outcome({"p.ipynb": work(double="from code import double"), "code.py": RIGHT["double"]})
    assert got.doubted == DOUBLE


def test_a_notebook_that_was_not_handed_in_is_in_doubt_unless_it_has_no_points(outcome):
    second = master_of([answer("x", "x = 1"), graded("test_x", "assert x"), written("w", ".")], "b")
    reading = master_of([text_notebook("Read this")["cells"][0] | {"metadata": {}, "id": "r"}], "c")
    got = outcome(work(root="root = 5"), [week_one(), second, reading])
    assert (got.doubted, got.notes) == ({"test_x", "w"}, ["b.ipynb was not handed in."])


def test_a_mark_is_tied_to_the_content_of_the_files_too(outcome):
    def digest(**files):
        return outcome({"p.ipynb": json.dumps(work(why="See the file."))} | files).digests["why"]

    assert digest() == digest(**{"d.csv": "1"}) == "1578bfb2412c981e"  # as stored courses hold it
    assert digest(essay="one") == digest(renamed="one")
    assert len({digest(), digest(essay="one"), digest(essay="two")}) == 3


def test_a_picture_that_a_marked_answer_opens_is_part_of_it(outcome):
    cell = answer("plot", "show()")
    cell.metadata.nbgrader |= {"grade": True, "points": 1}
    master = master_of([cell])
    notebook = Work(json.loads(json.dumps(master.released))).edit("plot", source="Image('a.png')")
    assert outcome({"p.ipynb": notebook, "a.png": "x"}, [master]).items["plot"].files == ["a.png"]


@pytest.mark.parametrize(
    ("answers", "name", "rest", "doubted"),
    [
        ({"double": WRONG}, "final.py", " + x", DOUBLE),
        ({"double": WRONG}, "final.txt", " + x\n\nThat is my answer.", DOUBLE),
        ({"root": "root = 16"}, "final.py", "\nroot = root ** 0.5", {"test_root"}),
        ({"double": WRONG}, "final.py", "  # exported\nprint(double(2))", set()),
        ({"double": WRONG}, "final.txt", "\n\nThat is my answer.", set()),
    ],
)
def test_a_script_that_finishes_an_answer_is_no_export(outcome, answers, name, rest, doubted):
    (begun,) = answers.values()
    assert outcome({"p.ipynb": work(**answers), name: begun + rest}).doubted == doubted
