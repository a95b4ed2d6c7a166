"""The ways in which a command hands over a report."""

import shutil
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from mteval.cli.output import print_json, warn
from mteval.cli.streams import unguarded
from mteval.errors import plural

if TYPE_CHECKING:
    from mteval.report.document import Section
    from mteval.report.output.downloads import Downloads

details_option = click.option("--details", is_flag=True, help="Print every table in full, and the method.")
output_option = click.option(
    "-o",
    "--output",
    metavar="FILE.html|FOLDER",
    help="Write a .html, .json or .tex file. A folder gets each table (CSV, LaTeX) and chart (SVG, PDF).",
)


def check_output(as_json: bool, output: str | None) -> None:
    """Refuse before the work is done."""
    from mteval.report.output.downloads import is_folder

    if output is not None:
        is_folder(output)
        if as_json and not output.lower().endswith(".json"):
            raise click.UsageError("--json prints, and -o writes a file. For a JSON file, use -o FILE.json.")


def has_charts(output: str | None) -> bool:
    return output is not None and not output.lower().endswith((".json", ".tex"))


def deliver(downloads: "Downloads", as_json: bool, output: str | None, details: bool = False) -> None:
    if not as_json and output is None:
        print_sections(downloads.sections, details=details)
        return
    sections = (each for section in downloads.sections for each in section.walk())
    warn(dict.fromkeys(text for section in sections for text in section.warnings))
    if output is None:
        print_json(downloads.json)
    else:
        written = downloads.save(output)
        if downloads.missing_charts and has_charts(output):
            warn([downloads.missing_charts])
        click.echo(f"Wrote {output}." if written == 1 else f"Wrote {plural(written, 'file')} in {output}.")


def print_sections(sections: Iterable["Section"], *, details: bool = False) -> None:
    from mteval.report.output.terminal import render_terminal

    on_screen = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if on_screen else None
    text = render_terminal(sections, details=details, width=width, colour=on_screen)
    click.echo(text, unguarded(sys.stdout))
