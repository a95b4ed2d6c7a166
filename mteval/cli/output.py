"""Results go to standard output; progress and warnings go to standard error."""

import json
import re
import shlex
import sys
from collections.abc import Iterable, Sequence

import click

from mteval.cli.options import database_location


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False))


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


def command_line(*words: str) -> str:
    """An mteval command for the user to copy. It keeps their ``--db``, unless that could hold a password."""
    location = database_location()
    shown = ["--db", "URL" if "@" in location else location] if location else []
    return shlex.join(["mteval", *words, *shown])


def printable(text: str) -> str:
    """A user's text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers are set to the right. Cells are never read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table, rows = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False), list(rows)
    for column, title in enumerate(header):
        numeric = all(isinstance(row[column], int | float) for row in rows)
        table.add_column(Text(printable(title)), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
