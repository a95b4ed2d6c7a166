"""The rows of a table as they come from a file, before its columns have a meaning."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

#: How far down a header is looked for.
ROWS_ABOVE_HEADER = 30
CHUNK_ROWS = 500

IsHeader = Callable[[Sequence[str]], bool]
#: For a format that needs no header: its columns' titles, if the cells are one of its rows.
Headless = Callable[[Sequence[str]], Sequence[str] | None]
#: Some rows, and the line on which each starts.
Chunk = tuple[Sequence[int], list[list[str]]]


@dataclass(frozen=True)
class CodedColumn:
    #: The cells, few of them twice, in the order in which they appear, and each row's position among them.
    cells: list[str]
    codes: NDArray[np.int32]


@dataclass(frozen=True)
class CodedChunk:
    """Rows of one line each, with a column for each of the header's cells. These come before any `Chunk`."""

    lines: range
    columns: list[CodedColumn]


@dataclass(frozen=True)
class Grid:
    header: list[str]
    chunks: Iterator[Chunk | CodedChunk]
    #: Text that a spreadsheet would run as a formula has an apostrophe before it.
    protected: bool = False


class GrowingColumn:
    """Joins a column's chunks. A cell that recurs is kept once, so that a million rows need little memory."""

    def __init__(self) -> None:
        self._coded: list[str] = []
        self._known = defaultdict[str, int](count().__next__)
        self._codes = array("i")

    def add_coded(self, column: CodedColumn) -> None:
        self._codes.frombytes((column.codes + len(self._coded)).tobytes())
        self._coded += column.cells
        self._known.default_factory = count(len(self._coded)).__next__

    def add(self, cells: Iterable[str]) -> None:
        self._codes.extend(map(self._known.__getitem__, cells))

    def whole(self) -> CodedColumn:
        return CodedColumn([*self._coded, *self._known], np.asarray(self._codes))


class NoHeaderError(Exception):
    """No row is the header that was asked for. ``top`` holds the rows that were tried."""

    def __init__(self, top: list[list[str]]) -> None:
        self.top = top


def in_chunks(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Chunk]:
    remaining = iter(rows)
    while chunk := list(islice(remaining, CHUNK_ROWS)):
        yield [line for line, _ in chunk], [row for _, row in chunk]
