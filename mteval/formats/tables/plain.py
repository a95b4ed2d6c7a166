"""The quick way through blocks of plain rows, such as labels: only its distinct cells become strings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mteval.formats.tables.grid import CHUNK_ROWS, CodedColumn

#: A column's cells as numbers of eight bytes each (numbers, rows), filled up with NUL, which no text holds.
Words = NDArray[np.uint64]

#: With longer cells, or fewer rows than a chunk, the csv module is as quick.
_LONGEST_CELL = 64
#: At n, the mask that keeps the first n of eight bytes.
_FIRST_BYTES = np.array([256**n - 1 for n in range(9)], dtype="<u8")


def plain_columns(block: str, separator: str, width: int) -> list[Words] | None:
    """None unless each of the block's lines has ``width`` short cells and no quotation mark."""
    if '"' in block:
        return None
    data = (block.removesuffix("\n") + "\n").encode(errors="surrogatepass") + bytes(_LONGEST_CELL)
    text = np.frombuffer(data, np.uint8)
    line_ends = text == ord("\n")
    ends, rows = np.flatnonzero(line_ends | (text == ord(separator))), np.count_nonzero(line_ends)
    if rows < CHUNK_ROWS or len(ends) != rows * width or not line_ends[ends[width - 1 :: width]].all():
        return None
    starts = np.append(0, ends[:-1] + 1)
    lengths = ends - starts
    if lengths.max() > _LONGEST_CELL:
        return None
    # From each position, the next eight bytes as one number.
    words = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    return [_words(words, starts[at::width], lengths[at::width]) for at in range(width)]


def _words(words: NDArray[np.uint64], starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> Words:
    offsets = np.arange(0, max(lengths.max(), 1), 8)[:, None]
    return np.asarray(words[starts + offsets] & _FIRST_BYTES.take(lengths - offsets, mode="clip"))


def coded(blocks: Sequence[Words]) -> CodedColumn:
    """One column through several blocks. Its cells are compared eight bytes at a time."""
    longest = max(map(len, blocks))
    parts = np.hstack([np.pad(each, [(0, longest - len(each)), (0, 0)]) for each in blocks])
    codes = _numbered(parts[0])
    for part in parts[1:]:
        codes = _numbered(codes * len(codes) + _numbered(part))
    cells = np.empty((codes.max() + 1, longest), "<u8")
    cells[codes] = parts.T
    joined = b"\n".join(cells.view(f"S{8 * longest}").ravel().tolist())
    return CodedColumn(joined.decode(errors="surrogatepass").split("\n"), codes.astype(np.int32))


def _numbered(values: NDArray[np.integer]) -> NDArray[np.intp]:
    # A table that grows with the distinct values is quicker than one with room for every row.
    return pd.factorize(values, size_hint=1_000)[0]
