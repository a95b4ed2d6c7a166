import random

import pytest

from mteval.errors import InputError
from mteval.formats import text
from mteval.formats.tables import delimited
from mteval.formats.tables.plain import plain_columns
from mteval.formats.tables.reading import read_table
from mteval.formats.text import InputFile

CELLS = ["", " ", "7", "007", " 7", "NA", "민수", "e\u0301", "é", "😀", "'=1", "item", "a\x0cb", "a\u2028b"]
CELLS += ["abcdefgh", "abcdefghi", "abcdefghj", "zbcdefghi", "abcdefg민", "abcdefg수"]
ODD_LINES = {
    "none": "a|b|c",
    "empty cells": "||",
    "header again": "item|annotator|label",
    "blank": "",
    "short": "a|b",
    "long": "a|b|c|d",
    "short and long": "a|b\na|b|c|d",
    "quoted": '"a\nb"|"c|d"|e',
    "unclosed": '"a|b|c',
    "longest cell": "a|b|" + "x" * 64,
    "longer cell": "a|b|" + "x" * 65,
}


def outcome(file):
    try:
        table = read_table(file, ["item", "annotator"])
    except InputError as error:
        return str(error)
    return table.lines.tolist(), [(table.values(key), table.codes(key).tolist()) for key in table.titles]


@pytest.mark.parametrize("odd", ODD_LINES)
@pytest.mark.parametrize(
    ("separator", "line_end", "encoding"),
    [(",", "\n", "utf-8"), (";", "\r", "utf-16"), ("\t", "\r\n", "utf-8-sig")],
)
def test_plain_blocks_read_as_the_csv_module_reads_them(
    tmp_path, monkeypatch, odd, separator, line_end, encoding
):
    chance = random.Random(odd)
    lines = ["|".join(chance.choices(CELLS, k=3)) for _ in range(2_500)]
    lines.insert(chance.choice([1_300, 1_900]), ODD_LINES[odd])
    written = "\n".join(["A title", "item|annotator|label", *lines]).replace("|", separator)
    (tmp_path / "labels").write_text(written, encoding, newline=line_end)
    file, taken = InputFile.at(tmp_path / "labels", encoding), []

    def watched(*arguments):
        taken.append(plain_columns(*arguments))
        return taken[-1]

    monkeypatch.setattr(text, "_BLOCK", 9_000)
    monkeypatch.setattr(delimited, "_BLOCKS_AT_ONCE", chance.choice([1, 2]))
    monkeypatch.setattr(delimited, "plain_columns", watched)
    quickly = outcome(file)
    assert taken[0]
    assert taken[1]
    monkeypatch.setattr(delimited, "plain_columns", lambda *_: None)
    assert quickly == outcome(file)
