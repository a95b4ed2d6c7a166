"""Writing tables, and replacing a file whole or not at all."""

import csv
import io
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mteval.errors import InputError
from mteval.formats.spreadsheet_text import protect

Value = str | int | float | None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path to write, which takes the place of ``path`` only if the block succeeds."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written. Name a file in a folder that exists.")
    if path.exists() and not path.is_file():
        yield path  # A pipe or a device, such as /dev/stdout, is written in place.
        return
    path = path.resolve()
    scratch = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Value]]) -> bytes:
    stream = io.StringIO()
    writer = csv.writer(stream)
    writer.writerow(map(protect, header))
    writer.writerows([protect(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text = stream.getvalue()
    # Excel needs the byte-order mark to read anything but ASCII as UTF-8.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(csv_bytes(header, rows))
