"""Sections as HTML: a page that needs no other file, or a fragment for the console."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from html import escape
from importlib.resources import files
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from mteval.errors import Remedy
from mteval.protocols.languages import direction, html_language
from mteval.report.document import Cell, Column, ReportTable, Section, Text
from mteval.report.document.cells import format_cell, format_estimate, format_number, numeric_columns
from mteval.report.document.layout import SIMULATED, as_shown, lay_out, reworded, scale_of, shortened
from mteval.stats.estimate import Estimate

_PACKAGE = "mteval.report.output"
#: Pairs grow with the square of the systems, and a page must not. The CSV file has every row.
MOST_CELLS = 16_000
_TINTS = 5


@dataclass(frozen=True)
class Console:
    """The addresses that a report leads to inside the console."""

    #: Goes before the name of a table's or chart's file.
    downloads: str
    #: The Items page.
    items: str = ""
    #: Further entries of the contents, by title.
    contents: Sequence[tuple[str, str]] = ()
    wording: Callable[[Remedy], str] = str


def stylesheet() -> str:
    """Every rule is scoped under ``.report``, and takes its colours from the page's variables."""
    return (files(_PACKAGE) / "templates" / "report.css").read_text("utf-8")


def html_page(title: str, sections: Sequence[Section], svgs: Mapping[str, str]) -> str:
    return _render("page.html", sections, svgs, title=title, stylesheet=Markup(stylesheet()), console=None)


def html_fragment(sections: Sequence[Section], svgs: Mapping[str, str], console: Console | None) -> str:
    """No style or script."""
    if console:
        sections = [reworded(each, console.wording) for each in sections if not each.commands]
    return _render("report.html", sections, svgs, console=console)


def html_first_screen(sections: Sequence[Section]) -> str:
    """With its style, for a notebook's cell."""
    opening = lay_out(sections)[0]
    return _render(
        "cell.html", [replace(opening, subsections=())], {}, stylesheet=Markup(stylesheet()), console=None
    )


def _render(name: str, sections: Sequence[Section], svgs: Mapping[str, str], **more: Any) -> str:
    # Vega escapes the text inside the SVG that it writes.
    drawn = {key: Markup(svg) for key, svg in svgs.items()}
    return _environment().get_template(name).render(sections=lay_out(sections), svgs=drawn, **more)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    used = (
        as_shown,
        format_estimate,
        format_number,
        html_rows,
        is_stacked,
        numeric_columns,
        scale_of,
        shortened,
    )
    environment.globals.update({function.__name__: function for function in used}, SIMULATED=SIMULATED)
    environment.filters["breakable"] = lambda title: Markup("/<wbr>").join(title.split("/"))
    environment.filters["prose"] = _prose
    return environment


def _prose(text: str) -> Markup:
    """What is typed in a terminal is set as code: `a command`, a `key` or an --option."""
    pieces = re.split(r"(`mteval [^`]+`|`[a-z_]+`|(?<!\S)--[a-z][a-z-]+)", text)
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(each.strip("`")) if at % 2 else each for at, each in enumerate(pieces))


def html_rows(table: ReportTable) -> list[Markup]:
    """As many of the first rows as a page has room for."""
    numeric, tint = numeric_columns(table), _tinting(table)
    titles = [f' data-title="{escape(each.title)}"' if is_stacked(table) else "" for each in table.columns]

    def cell(value: Cell, row: int, at: int) -> str:
        content = _content(value, table.columns[at])
        if to := table.links.get((row, at)):
            content = f'<a href="#{escape(to)}">{content}</a>'
        if isinstance(value, Text):
            way = "auto" if value.language == "und" else direction(value.language)
            language = escape(html_language(value.language))
            return f'<td class="sentence" lang="{language}" dir="{way}"{titles[at]}>{content}</td>'
        kind = f' class="number{tint(value)}"' if numeric[at] else ""
        return f"<td{kind}{titles[at]}>{content}</td>"

    return [
        Markup(f"<tr>{''.join(cell(value, row, at) for at, value in enumerate(values))}</tr>")
        for row, values in enumerate(table.rows[: MOST_CELLS // len(table.columns)])
    ]


def is_stacked(table: ReportTable) -> bool:
    """Several texts in a row stand under one another on a phone and on paper, each after its title."""
    return sum(isinstance(cell, Text) for cell in table.rows[0]) > 1


def _content(value: Cell, column: Column) -> str:
    if isinstance(value, Estimate) and value.value is None:
        return f'<span class="undefined" title="{escape(value.reason or "")}">undefined</span>'
    if isinstance(value, Estimate) and value.low is not None:
        figure, low, high = (
            format_number(x or 0, column.digits) for x in (value.value, value.low, value.high)
        )
        return f'{figure} <span class="interval">[{low}, {high}]</span>'
    if isinstance(value, Text) and value.spans:
        marked = {at for start, end in value.spans for at in range(start, end)}
        runs = groupby(enumerate(value.text), lambda each: each[0] in marked)
        pieces = ((inside, escape("".join(letter for _, letter in run))) for inside, run in runs)
        return "".join(f"<mark>{text}</mark>" if inside else text for inside, text in pieces)
    return escape(format_cell(value, column))


def _tinting(table: ReportTable) -> Callable[[Cell], str]:
    """From a cell to the class of its tint."""
    figures = [cell for row in table.rows for cell in row if isinstance(cell, float)] if table.tinted else []
    low, high = min(figures, default=0), max(figures, default=0)

    def tint(cell: Cell) -> str:
        if low == high or not isinstance(cell, float):
            return ""
        return f" tint-{round((high - cell) / (high - low) * _TINTS)}"

    return tint
