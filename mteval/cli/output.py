"""Results go to standard output; progress and warnings go to standard error."""

import json
import shlex
from collections.abc import Iterable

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
