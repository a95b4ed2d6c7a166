"""SQLite files: reading one that cannot be written, and writing one that is whole or absent."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL

from mteval.errors import InputError
from mteval.scratch import scratch_folder


def is_read_only(path: Path) -> bool:
    """Writing a database takes its folder too. Root could write any file, but respects its mode here."""
    if not path.is_file():
        return False
    return not (
        path.stat().st_mode & 0o222
        and all(os.access(each, os.W_OK) for each in (path, path.resolve().parent))
    )


def read_only_uri(path: Path) -> str:
    """Without a log beside the file nobody is writing, and SQLite need not make one to read it."""
    return f"{path.resolve().as_uri()}?{'mode=ro' if _beside(path, '-wal').exists() else 'immutable=1'}"


def _beside(path: Path, ending: str) -> Path:
    """SQLite keeps its log beside the file that a symbolic link leads to."""
    return Path(f"{path.resolve()}{ending}")


@contextmanager
def readable(path: Path) -> Iterator[Path]:
    """The file itself, unless it is read-only and has a log without the index that SQLite reads that by.

    Then it is a read-only copy into which the log has been folded.
    """
    if not (is_read_only(path) and _beside(path, "-wal").exists()) or _beside(path, "-shm").exists():
        yield path
        return
    with scratch_folder() as folder:
        copy = folder / path.name
        for ending in ("", "-wal"):
            shutil.copyfile(_beside(path, ending), f"{copy}{ending}")
        with closing(sqlite3.connect(copy)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")
        copy.chmod(0o444)
        yield copy


@contextmanager
def new_sqlite_file(path: Path) -> Iterator[Path]:
    """A scratch path to build a database in. Once that is closed, it takes the place of ``path``."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written. Name a file in a folder that exists.")
    with scratch_folder(beside=path) as folder:
        scratch = folder / "copy.db"
        try:
            yield scratch
            # Without a log beside it, the copy is one file that can be moved about.
            with closing(sqlite3.connect(scratch)) as copy:
                copy.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.Error as error:
            raise InputError(f"The copy {path} could not be made: {error}.") from error
        scratch.replace(path)
    if os.name == "posix":
        directory = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(directory)
        finally:
            os.close(directory)


def copy_sqlite(url: URL, path: Path) -> None:
    """All that was committed when the copy began. Writers carry on meanwhile."""
    file = Path(url.database or "")
    location = read_only_uri(file) if is_read_only(file) else file.resolve().as_uri()
    with (
        new_sqlite_file(path) as scratch,
        closing(sqlite3.connect(location, uri=True)) as source,
        closing(sqlite3.connect(scratch)) as copy,
    ):
        source.backup(copy)
