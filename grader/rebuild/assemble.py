"""Lay a student's text into the instructor's notebook, and say what had to be repaired."""

from collections import defaultdict
from dataclasses import dataclass, field

from grader.course.master import Master, MasterCell
from grader.rebuild.identify import answer_names, cells_around, identify, same_text
from grader.rebuild.names import additions, defined, statements, used
from grader.rebuild.reading import Written

RELEASE_NOTE_ID = "lsq-install"


@dataclass(eq=False)
class Cell:
    """A cell of the rebuilt notebook. `master` is None for one that the student added."""

    source: str
    is_code: bool
    master: MasterCell | None = None
    images: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def is_students(self) -> bool:
        """Whether the text is the student's own."""
        if self.master is None:
            return True
        return not self.master.is_fixed and not same_text(self.source, self.master.released)

    @property
    def is_attempt(self) -> bool:
        return bool(self.master and self.master.is_answer and self.is_students)


@dataclass
class Rebuilt:
    master: Master
    cells: list[Cell] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # repairs that were a guess

    @property
    def attempts(self) -> int:
        return sum(cell.is_attempt for cell in self.cells)


def rebuild(master: Master, written: list[Written]) -> Rebuilt:
    return _Assembly(master, written).result


class _Assembly:
    def __init__(self, master: Master, written: list[Written]) -> None:
        self.master, self.result = master, Rebuilt(master)
        self.written = [cell for cell in written if cell.cell_id != RELEASE_NOTE_ID]
        self.copies = identify(master, self.written)
        self.chosen: dict[int, Written] = {}  # the student's cell that stands in each place
        self.dropped: set[Written] = set()
        if self.written and not any(cell.grade_id for cell in self.written):
            self.repair("The cells had lost their metadata, and were recognised by their text.")
        self.choose_among_copies()
        self.find_answers_in_other_cells()
        self.lay_out()
        self.bring_helpers_forward()

    def repair(self, note: str) -> None:
        self.result.repairs.append(note)

    def choose_among_copies(self) -> None:
        last_answer = -1  # where, among the student's cells, the latest answer's last copy is
        for place, copies in sorted(self.copies.items()):
            given = self.master.cells[place]
            untouched = [cell for cell in copies if same_text(cell.source, given.released)]
            changed = [cell for cell in copies if cell not in untouched]
            if given.is_answer:
                names = answer_names(self.master, place)
                fitting = [cell for cell in changed if names & defined(cell.source)]
                chosen = (fitting or changed or untouched)[0]
                last_answer = self.written.index((changed or [chosen])[-1])
            else:
                # A test that was copied along with its answer tests the copy.
                pool = (untouched or changed) if given.is_fixed else (changed or untouched)
                below = [cell for cell in pool if self.written.index(cell) > last_answer]
                chosen = below[0] if given.is_test and below else pool[0]
            self.chosen[place] = chosen
            self.dropped |= set(untouched) - {chosen}
            if len(copies) > 1:
                self.repair(f"{_label(given)} is there {len(copies)} times; Run All's order held.")

    def find_answers_in_other_cells(self) -> None:
        for place, given in enumerate(self.master.cells):
            own = self.chosen.get(place)
            if not given.is_answer or (own and not _is_blank(own, given)):
                continue
            taken = {*self.chosen.values(), *self.dropped}
            free = [cell for cell in self.written if cell not in taken and cell.source.strip()]
            neighbours = {at: [cell] for at, cell in self.chosen.items() if at != place}
            around = set(cells_around(place, neighbours, self.written)) if free else set()
            near = [cell for cell in free if cell in around]
            if names := answer_names(self.master, place):
                found = [cell for cell in free if names & defined(cell.source)]
                found = [cell for cell in found if not _is_blank(cell, given)] or found
                found = [cell for cell in found if cell in around] or found[-1:]
            else:
                found = [cell for cell in near if (cell.cell_type == "code") == given.is_code]
                if not found and not given.is_code:  # better to ask a marker than to give a zero
                    found = near or self.written_elsewhere(place, free)
            if found:
                self.dropped |= {own} if own else set()
                self.chosen[place] = found[0]
                if own or any(cell.grade_id for cell in self.written):
                    note = f"{_label(given)} was answered in another cell, which was used."
                    (self.result.repairs if names else self.result.flags).append(note)

    def written_elsewhere(self, place: int, free: list[Written]) -> list[Written]:
        """Text typed into the question's own cell or, for the last question, at the end."""
        asked, question = self.chosen.get(place - 1), self.master.cells[place - 1]
        if asked and question.is_fixed and not question.is_code:
            given = {line.strip() for line in question.released.split("\n")} | {""}
            typed = [line for line in asked.source.split("\n") if line.strip() not in given]
            if typed:
                self.written.insert(
                    self.written.index(asked) + 1, Written("\n".join(typed), "markdown")
                )
                return [self.written[self.written.index(asked) + 1]]
        if asked is None or any(cell.is_answer for cell in self.master.cells[place + 1 :]):
            return []
        below = self.written[self.written.index(asked) :]
        return [cell for cell in free if cell in below and cell.cell_type != "code"]

    def lay_out(self) -> None:
        """The instructor's order, with each added cell after the cell that it followed."""
        places = {cell: place for place, cell in self.chosen.items()}
        added: dict[int, list[Cell]] = defaultdict(list)
        order = [-1]
        for cell in self.written:
            if cell in places:
                order.append(places[cell])
            elif cell not in self.dropped and cell.source.strip():
                is_code = cell.cell_type == "code"
                added[order[-1]].append(Cell(cell.source, is_code, None, cell.images))
        if order != sorted(order):
            self.repair("Some cells had been moved. They were put back in the assignment's order.")

        cells, waiting = self.result.cells, added[-1]
        for place, given in enumerate(self.master.cells):
            # A deleted import goes back above the student's own cells, a deleted test below.
            if place in self.chosen or given.is_test or given.is_answer:
                cells += waiting
                waiting = []
            cells += self.fill(given, self.chosen.get(place), place)
            waiting += self.rejoined(cells[-1], added[place])
        cells += waiting
        self.flag_answers_that_were_not_tested()

    def fill(self, given: MasterCell, own: Written | None, place: int) -> list[Cell]:
        original = Cell(given.node["source"], given.is_code, given)
        if own is None:
            names = answer_names(self.master, place)
            if names and any(names & defined(cell.source) for cell in self.written):
                # Answered inside another cell: a blank answer here would replace it.
                return [Cell("# Answered in another cell.", True, given)]
            if given.is_code or given.is_answer:
                self.repair(f"{_label(given)} was missing, and was put back.")
            return [original]
        if (own.cell_type == "code") != given.is_code and given.node["cell_type"] != "raw":
            self.repair(f"{_label(given)} had its type changed, and was changed back.")
        if not given.is_fixed:
            blank = given.is_answer and not own.source.strip()
            return [original if blank else Cell(own.source, given.is_code, given, own.images)]
        if not given.is_code or same_text(own.source, given.released):
            return [original]
        self.repair(f"{_label(given)} differs from the instructor's, which was used instead.")
        kept = additions(own.source, given.node["source"], assignments=not given.is_test)
        return [Cell(kept, True), original] if kept else [original]

    def rejoined(self, cell: Cell, following: list[Cell]) -> list[Cell]:
        """Mend an answer that was split in the middle of a function."""
        while cell.is_attempt and cell.is_code and following:
            joined = f"{cell.source}\n{following[0].source}"
            indented = following[0].source.lstrip("\n")[:1].isspace()
            if not (indented or statements(cell.source) is None) or statements(joined) is None:
                break
            assert cell.master
            self.repair(f"{_label(cell.master)} had been split in two, and was joined again.")
            cell.source, following = joined, following[1:]
        return following

    def flag_answers_that_were_not_tested(self) -> None:
        cells = self.result.cells
        for place, copies in self.copies.items():
            given = self.master.cells[place]
            if len(copies) > 1 and (names := answer_names(self.master, place)):
                at = next(index for index, cell in enumerate(cells) if cell.master is given)
                later = [cell for cell in cells[_next_test(cells, at) :] if not cell.master]
                if any(names & defined(c.source) for c in later if c.source != cells[at].source):
                    self.result.flags.append(
                        f"{_label(given)} has a different copy below its test. "
                        "The one above the test was graded, as Run All would."
                    )

    def bring_helpers_forward(self) -> None:
        """A notebook is often run out of order, so an answer's helper may lie below its test."""
        cells = self.result.cells
        if not any(cell.master is None and cell.is_code for cell in cells) and (
            not self.result.repairs
        ):
            return
        for answer in [cell for cell in cells if cell.is_attempt and cell.is_code]:
            pending, start = [answer], cells.index(answer)
            while pending:
                end = _next_test(cells, cells.index(answer))
                known = [defined(cell.source) for cell in cells[:end] if cell.is_code]
                lacking = used(pending.pop().source).difference(*known)
                for helper in cells[end:] if lacking else []:
                    if helper.is_students and helper.is_code and lacking & defined(helper.source):
                        lacking -= defined(helper.source)
                        if helper.master is None:
                            cells.remove(helper)
                        cells.insert(start, moved := Cell(helper.source, True))
                        pending.append(moved)
                        assert answer.master
                        self.repair(f"{_label(answer.master)} needs a later cell, which ran first.")


def _next_test(cells: list[Cell], start: int) -> int:
    tests = (at for at in range(start, len(cells)) if (m := cells[at].master) and m.is_test)
    return next(tests, len(cells))


def _is_blank(cell: Written, given: MasterCell) -> bool:
    return not cell.source.strip() or same_text(cell.source, given.released)


def _label(cell: MasterCell) -> str:
    return f"The cell `{cell.name or cell.released.strip().partition(chr(10))[0][:40]}`"
