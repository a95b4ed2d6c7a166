"""Text files: decoding, and splitting into lines."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from mteval.errors import InputError
from mteval.formats.limits import MAX_FILE_BYTES, MAX_LINE_CHARACTERS, MAX_ROWS

# str.splitlines would also split at form feeds and Unicode separators, which occur inside sentences.
LINE_END = re.compile(r"\r\n|\n|\r")


@dataclass(frozen=True)
class InputFile:
    """A file to read. ``name`` is what the user called it, and is all that messages show."""

    path: Path
    name: str
    encoding: str = "utf-8"

    @classmethod
    def at(cls, path: str | Path, encoding: str = "utf-8") -> "InputFile":
        return cls(Path(path), str(path), encoding)

    def where(self, line: int) -> str:
        return f"{self.name}, line {line}"


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def read_bytes(file: InputFile, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with file.path.open("rb") as stream:
            fits = file.path.stat().st_size <= limit
            data = stream.read(limit + 1) if fits else b""
    except FileNotFoundError:
        raise InputError(f"{file.name} does not exist. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{file.name} cannot be read: {error.strerror}.") from None
    if not fits or len(data) > limit:
        raise InputError(f"{file.name} is larger than the limit of {limit // 2**20} MiB.")
    return data


def read_text(file: InputFile, limit: int = MAX_FILE_BYTES) -> str:
    """The file's text in NFC, without a byte-order mark. The encoding is never guessed."""
    data = read_bytes(file, limit)
    advice = (
        'Save it as UTF-8, or name its encoding: encoding = "cp1252" in a campaign file, '
        "or --encoding cp1252 (or cp949, shift_jis, utf-16)."
    )
    try:
        text = data.decode(file.encoding)
    except LookupError:
        raise InputError(f'"{file.encoding}" is not a known encoding. {advice}') from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file.where(line)}: this is not {file.encoding} text. {advice}") from None
    if (position := text.find("\0")) >= 0:
        line = text.count("\n", 0, position) + 1
        raise InputError(f"{file.where(line)}: text cannot hold a NUL character. {advice}")
    return nfc(text.removeprefix("\ufeff"))


def read_lines(file: InputFile) -> list[str]:
    """One string for each line. An empty line is an empty string, not a row to drop."""
    lines = LINE_END.split(read_text(file), maxsplit=MAX_ROWS + 1)
    if not lines[-1]:
        lines.pop()
    if len(lines) > MAX_ROWS:
        raise InputError(f"{file.name} has more lines than the limit of {MAX_ROWS:,}.")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{file.where(number)} is longer than the limit of {MAX_LINE_CHARACTERS:,} characters."
            )
    return lines
