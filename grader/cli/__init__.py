"""The `lsq` command. Each command imports what it needs when it runs, so that `lsq` starts fast."""

import gc
import os
import sqlite3
import sys
from pathlib import Path
from typing import Annotated

import typer

from grader.basics.errors import UserError
from grader.basics.version import VERSION
from grader.basics.windows import is_held
from grader.cli import authoring, grading, learning, lms, marking, site, teaching, term, upkeep
from grader.cli.streams import spell_out_what_streams_lack

INTERRUPTED = 130  # how typer ends after Ctrl-C

app = typer.Typer(
    help="A course on least squares: learn it, teach it, grade it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 100, "help_option_names": ["-h", "--help"]},
)
app.command()(learning.learn)
app.command()(learning.check)
app.command()(learning.solution)
app.command()(upkeep.init)
app.command()(upkeep.update)
app.command()(upkeep.next_term)
app.command()(authoring.verify)
app.command()(authoring.release)
app.command()(grading.grade)
app.command()(grading.regrade)
app.command()(marking.mark)
app.command()(marking.markers)
app.command()(marking.accept)
app.command()(marking.restore)
app.command()(grading.demo)
app.command()(lms.roster)
app.command()(term.groups)
app.command()(term.times)
app.command()(term.excuse)
app.command()(term.adjust)
app.command()(lms.export)
app.command()(term.totals)
app.command()(authoring.gradescope)
app.command()(site.site)
app.command()(teaching.quiz)
app.command()(teaching.slides)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"lsq {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    spell_out_what_streams_lack()
    # jsonschema, which nbformat loads, would spend a second on a grammar that Jupyter never uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(400_000)  # loading nbgrader makes many objects, and little garbage
    if sys.argv[1:2] in (["grade"], ["regrade"], ["demo"], ["site"]):  # workers use every core
        os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
    try:
        app(prog_name="lsq")
    except UserError as error:
        sys.exit(f"lsq: {error}")
    except OSError as error:
        if not error.filename:
            sys.exit(f"lsq: {error}. Mend that, then run the command again.")
        path = Path(error.filename)
        place = path.parent if path.match(".*draft*") else path
        if is_held(error):
            sys.exit(
                f"lsq: Cannot change {place}. If it is open in another program, such as Excel, "
                "close it there and run the command again. Or it may be read-only."
            )
        sys.exit(f"lsq: Cannot use {place}: {error.strerror}. Mend that, or use another folder.")
    except Exception as error:
        cause = error.__cause__  # SQLAlchemy wraps the database's own error
        if type(cause) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise
        sys.exit(
            f"lsq: The gradebook cannot be used: {cause}. Check that you can write to "
            "gradebook.db and that no other program holds it, or run `lsq restore`."
        )
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            print("\nlsq: Stopped. Run the command again when you are ready.", file=sys.stderr)
        raise
    finally:
        gc.freeze()  # or Python would search all that nbgrader loaded for garbage, as it ends
