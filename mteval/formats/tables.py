"""Reading a table with a header."""

import csv
import io
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from mteval.errors import InputError, Problems, listed
from mteval.formats.limits import MAX_ROWS
from mteval.formats.spreadsheet_text import unprotect
from mteval.formats.text import InputFile, read_text

_SEPARATORS = ",;\t"
_LINES_ABOVE_HEADER = 30


def header_key(title: str) -> str:
    """A column's title without regard to case and spacing."""
    return " ".join(title.split()).casefold()


@dataclass(frozen=True)
class Table:
    """Every cell is text, without spaces around it; an empty cell is ``""``. Empty rows are gone."""

    file: InputFile
    #: Categorical columns named by `header_key`, indexed by line number.
    frame: pd.DataFrame
    #: Each column's title as it was written.
    titles: dict[str, str]

    def reject(
        self, problems: Problems, column: str, bad: Sequence[str], message: Callable[[str], str]
    ) -> None:
        """Note a problem for each row whose ``column`` holds one of the ``bad`` values."""
        cells = self.frame[column][self.frame[column].isin(bad)]
        lines = zip(cells.index, cells, strict=True)
        problems.extend((f"{self.file.where(line)}: {message(value)}" for line, value in lines), len(cells))

    def values(self, column: str) -> list[str]:
        """The distinct values of a column, in the order of its category codes."""
        return list(self.frame[column].cat.categories)


def read_table(file: InputFile, required: Sequence[str]) -> Table:
    """Read a table whose header is the first row that names all the ``required`` columns."""
    stream = io.StringIO(read_text(file), newline=None)
    for separator in _SEPARATORS:
        stream.seek(0)
        top = csv.reader(islice(stream, _LINES_ABOVE_HEADER), delimiter=separator)
        try:
            header = next((row for row in top if set(required) <= set(map(header_key, row))), None)
        except csv.Error:
            continue
        if header:
            return _collect(file, header, _rows(file, stream, separator, top.line_num))
    raise InputError(f"{file.name} has no header row with the columns {listed(required)}.")


def _rows(
    file: InputFile, stream: io.StringIO, separator: str, above: int
) -> Iterator[tuple[int, list[str]]]:
    reader, line = csv.reader(stream, delimiter=separator, strict=True), above + 1
    try:
        for row in reader:
            yield line, row
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file.where(line)}: {error}. Check the quotation marks on this line.") from None


def _collect(file: InputFile, header: list[str], rows: Iterator[tuple[int, list[str]]]) -> Table:
    """Keep each distinct cell once, so that a million rows need little memory."""
    lines, width = array("i"), len(header)
    seen: list[dict[str, int]] = [{} for _ in header]
    codes = [array("i") for _ in header]
    for line, row in rows:
        if any(cell.strip() for cell in row[width:]):
            raise InputError(f"{file.where(line)} has {len(row)} cells, but the header has {width}.")
        if not "".join(row).strip():
            continue
        if len(lines) == MAX_ROWS:
            raise InputError(f"{file.name} has more rows than the limit of {MAX_ROWS:,}.")
        lines.append(line)
        for cell, known, column in zip(row + [""] * (width - len(row)), seen, codes, strict=False):
            column.append(known.setdefault(cell, len(known)))
    columns, titles = {}, {}
    for title, known, column in zip(header, seen, codes, strict=True):
        if not (key := header_key(title)):
            continue
        if key in columns:
            raise InputError(f'{file.name} has two columns named "{title.strip()}". Rename or remove one.')
        recode, values = pd.factorize(np.array([unprotect(cell.strip()) for cell in known], dtype=object))
        columns[key] = pd.Categorical.from_codes(recode[np.asarray(column)], pd.Index(values))
        titles[key] = title.strip()
    return Table(file, pd.DataFrame(columns, index=np.asarray(lines)), titles)
