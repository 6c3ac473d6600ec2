"""The `lsq` command. Each command imports what it needs when it runs, so that `lsq` starts fast."""

import sys

import typer

from grader.errors import UserError

app = typer.Typer(
    help="A course on least squares: learn it, teach it, grade it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    try:
        app()
    except UserError as error:
        sys.exit(f"lsq: {error}")
