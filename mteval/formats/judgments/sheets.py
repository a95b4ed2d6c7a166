"""The workbook of an offline annotator: a row for each item and a column for each question."""

import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import IO, Any

import openpyxl
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from rich.cells import cell_len

from mteval.errors import Problems
from mteval.formats.judgments.answers import column_answers, find_question, question_columns
from mteval.formats.judgments.layout import SHEET_CODE
from mteval.formats.tables.cells import parse_time
from mteval.formats.tables.options import TableOptions
from mteval.formats.tables.reading import read_table
from mteval.formats.tables.xlsx import text_cell
from mteval.formats.text import InputFile
from mteval.locales import ENGLISH, N_, _, language_in_use, translated
from mteval.protocols.columns import RESERVED_COLUMNS
from mteval.protocols.languages import direction
from mteval.protocols.model import Answers, Protocol, Question
from mteval.protocols.spelling import folded

_NUMBER, _CODE, _QUESTION = N_("Sentence no."), N_("Row code"), N_("Question to answer")
_SECOND = N_("Second translation")
#: A hidden column, in a workbook that is not in English.
_LANGUAGE = "Read in"
#: What the page shows beside an item, each with its column's title and whose language it is in.
_AIDS = {
    "references": (N_("Reference"), "target"),
    "yes": (N_("These earn a yes"), "target"),
    "no": (N_("These earn a no"), "target"),
    "explanation": (N_("About the question"), "neither"),
    "note": (N_("Note on the source"), "neither"),
    "terms": (N_("Glossary"), "neither"),
    "before": (N_("Sentence before"), "source"),
    "after": (N_("Sentence after"), "source"),
}
_OWN_COLUMNS = {
    *map(
        folded,
        (_NUMBER, _CODE, _QUESTION, _SECOND, _LANGUAGE, *(title for title, _language in _AIDS.values())),
    )
}
_TEXT_WIDTH, _ANSWER_WIDTH, _GUIDELINE_WIDTH = 44, 13, 110
_FONT = "Calibri"
_HOW_TO = N_(
    "Fill in the first tab, and send this file back. A row counts once all its questions are "
    "answered, so fill in the clean ones too. Leave a row empty to pass over it. You may sort whole rows. "
    "Do not change the texts or the row codes."
)


@dataclass(frozen=True)
class SheetItem:
    #: Names the annotator and the item to the server, and nothing to a reader.
    code: str
    source: str
    translation: str
    question: str | None = None
    #: By the keys of `_AIDS`.
    aids: Mapping[str, str | None] = field(default_factory=dict)
    #: The second translation of a pair.
    other: str | None = None


@dataclass(frozen=True)
class FilledRow:
    line: int
    item: SheetItem
    answers: Answers
    comment: str
    #: By question, the cells that quote the item's words. They are read beside the campaign's own texts.
    quoting: Mapping[str, str]
    #: The language of the workbook's guidelines.
    language: str

    @property
    def is_begun(self) -> bool:
        return bool(self.answers or self.quoting)


def write_sheet(
    stream: IO[bytes], protocol: Protocol, languages: tuple[str, str], items: Sequence[SheetItem]
) -> None:
    """In the language in use. The English column titles are always there, since they are read back."""
    book = openpyxl.Workbook(write_only=True)
    try:
        _write_judgments(book, protocol, languages, items)
        guidelines = book.create_sheet(_("Guidelines"))
        for letter, width in (("A", 24), ("B", _GUIDELINE_WIDTH)):
            guidelines.column_dimensions[letter].width = width
        for row, (title, text) in enumerate(_guidelines(protocol.as_read(), items), 1):
            guidelines.row_dimensions[row].height = max(_height(title, 24), _height(text, _GUIDELINE_WIDTH))
            way = direction(language_in_use())
            guidelines.append(
                [_cell(guidelines, title, bold=True, way=way), _cell(guidelines, text, way=way)]
            )
        _write_lists(book, protocol)
    finally:
        book.save(stream)


def saved_at(file: InputFile) -> float:
    """When the workbook was last saved. Its own record outlasts copying, but has only whole seconds."""
    changed = file.path.stat().st_mtime
    try:
        with zipfile.ZipFile(file.path) as book, book.open("docProps/core.xml") as member:
            properties = member.read(2**16).decode()
    except (KeyError, ValueError, zipfile.BadZipFile, zlib.error):
        return changed
    found = re.search(r":modified[^>]*>([^<]+)<", properties)
    recorded = parse_time(found[1]) if found else None
    return changed if recorded is None or abs(changed - recorded) < 2 else min(recorded + 1, time.time())


def read_sheet(
    file: InputFile, protocol_of: Callable[[Sequence[str]], Protocol], options: TableOptions
) -> list[FilledRow]:
    """Every row, in whatever order it now stands, with the answers that it has so far.

    ``protocol_of`` tells from the row codes how the questions were worded when the workbook was written.
    """
    table, problems = read_table(file, [SHEET_CODE, "source", "translation"], options), Problems()
    protocol = protocol_of(table.cells(SHEET_CODE))
    titles = {key: title for key, title in table.titles.items() if key not in _OWN_COLUMNS}
    columns = question_columns(replace(table, titles=titles), protocol)[0]
    answers = {
        question.id: (column_answers(table, column, question, problems, options), table.codes(column))
        for column, question in columns.items()
        if not question.has_spans
    }
    quoting = {question.id: table.cells(column) for column, question in columns.items() if question.has_spans}
    problems.check()
    texts = (
        table.cells(column)
        for column in (SHEET_CODE, "source", "translation", folded(_SECOND), "comment", folded(_LANGUAGE))
    )
    return [
        FilledRow(
            int(line),
            SheetItem(code, source, translation, other=other or None),
            {
                name: given
                for name, (values, codes) in answers.items()
                if (given := values[codes[row]]) is not None
            },
            comment,
            {name: cells[row] for name, cells in quoting.items() if cells[row]},
            language if re.fullmatch("[a-z]{2,3}", language) else ENGLISH,
        )
        for row, (line, code, source, translation, other, comment, language) in enumerate(
            zip(table.lines, *texts, strict=True)
        )
    ]


def _write_judgments(
    book: Any, protocol: Protocol, languages: tuple[str, str], items: Sequence[SheetItem]
) -> None:
    source, target = map(direction, languages)
    ways = {"source": source, "target": target, "neither": "ltr"}
    texts = {
        _QUESTION: ("ltr", [item.question or "" for item in items]),
        "Source": (source, [item.source for item in items]),
        "Translation": (target, [item.translation for item in items]),
        _SECOND: (target, [item.other or "" for item in items]),
        **{
            title: (ways[language], [item.aids.get(key) or "" for item in items])
            for key, (title, language) in _AIDS.items()
        },
    }
    texts = {
        title: column
        for title, column in texts.items()
        if title in ("Source", "Translation") or any(column[1]) or (title == _SECOND and protocol.about(2))
    }
    widths = [
        (_NUMBER, 10),
        *((title, _TEXT_WIDTH) for title in texts),
        *(
            (_title(protocol, question), _TEXT_WIDTH if question.written_out else _ANSWER_WIDTH)
            for question in protocol.questions
        ),
        ("Comment", 28),
        (_CODE, 12),
    ]
    sheet = book.create_sheet(_("Judgments"))
    language = [] if language_in_use() == ENGLISH else [language_in_use()]
    headers = [[title for title, _width in widths] + [_LANGUAGE] * len(language)]
    if language:
        shown_as = {_title(protocol, each): each.text for each in protocol.questions}
        headers.insert(0, [translated(shown_as.get(title, title)) for title, _width in widths])
        sheet.column_dimensions[get_column_letter(len(widths) + 1)].hidden = True
    top, bottom = len(headers) + 1, len(headers) + len(items)
    sheet.freeze_panes = f"A{top}"
    sheet.auto_filter.ref = f"A{top - 1}:{get_column_letter(len(headers[-1]))}{bottom}"
    for column, (_title_text, width) in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    for number, question in enumerate(protocol.as_read().questions, 1):
        letter = get_column_letter(1 + len(texts) + number)
        sheet.data_validations.append(_drop_down(question, number, f"{letter}{top}:{letter}{bottom}"))
    for row, titles in enumerate(headers, 1):
        heights = (_height(title, column[1] - 3) for title, column in zip(titles, widths, strict=False))
        sheet.row_dimensions[row].height = max(heights)
        sheet.append([_cell(sheet, title, bold=row == 1) for title in titles])
    for row, item in enumerate(items):
        tallest = max(_height(column[row], _TEXT_WIDTH) for _way, column in texts.values())
        sheet.row_dimensions[top + row].height = tallest
        shown = [_cell(sheet, column[row], way=way) for way, column in texts.values()]
        code = text_cell(sheet, item.code)
        code.font = Font(_FONT, 8, color="767676")
        asked = protocol.asked_of(item.other)
        answers = [_to_fill(sheet, each) if each in asked else _unasked(sheet) for each in protocol.questions]
        sheet.append([row + 1, *shown, *answers, _cell(sheet, ""), code, *language])


def _to_fill(sheet: Any, question: Question) -> Any:
    return _cell(sheet, "") if question.written_out else None


def _unasked(sheet: Any) -> Any:
    cell = text_cell(sheet, "")
    cell.fill = PatternFill("solid", fgColor="D9D9D9")
    return cell


def _title(protocol: Protocol, question: Question) -> str:
    """The shown text, unless reading it back could mean another column."""
    taken = folded(question.text) in (*RESERVED_COLUMNS, *_OWN_COLUMNS)
    return question.id if taken or find_question(protocol, question.text) != question else question.text


def _height(text: str, width: int) -> float:
    """Points enough to show all of a wrapped text: not every program fits rows by itself."""
    lines = sum(cell_len(line) // int(width * 0.85) + 1 for line in text.split("\n"))
    return min(15 * lines + 4, 409)


def _cell(sheet: Any, text: str, *, bold: bool = False, way: str = "ltr") -> Any:
    cell = text_cell(sheet, text)
    cell.alignment = Alignment(wrap_text=True, vertical="top", readingOrder=2 if way == "rtl" else 1)
    # Formatted as text, so that a comment which starts with "=" or "-" is no formula.
    cell.number_format = "@" if not text else "General"
    if bold:
        cell.font, cell.fill = Font(_FONT, 11, bold=True), PatternFill("solid", fgColor="E8EEF7")
    return cell


def _drop_down(question: Question, number: int, cells: str) -> DataValidation:
    letter, allowed = get_column_letter(number), _("Enter {answers}.", answers=question.describe_written())
    prompt: dict[str, Any] = {
        "sqref": cells,
        "showInputMessage": True,
        "prompt": f"{allowed} {question.criterion}"[:255],
    }
    if question.written_out:
        return DataValidation(**prompt)
    listed = f"Lists!${letter}$1:${letter}${len(question.values)}"
    rule = listed if question.values else f"ISNUMBER({cells.partition(':')[0]})"
    return DataValidation(
        type="list" if question.values else "custom",
        formula1=rule,
        allow_blank=True,
        showErrorMessage=True,
        error=allowed[:225],
        **prompt,
    )


def _write_lists(book: Any, protocol: Protocol) -> None:
    """The drop-downs' entries. Written into the rule itself they could hold no comma."""
    sheet = book.create_sheet("Lists")
    sheet.sheet_state = "hidden"
    for row in range(max(len(question.values) for question in protocol.questions)):
        values = [
            question.values[row] if row < len(question.values) else None for question in protocol.questions
        ]
        sheet.append([text_cell(sheet, value) if isinstance(value, str) else value for value in values])


def _guidelines(protocol: Protocol, items: Sequence[SheetItem]) -> Iterator[tuple[str, str]]:
    yield protocol.title or protocol.name, protocol.instructions
    yield _("This workbook"), translated(_HOW_TO)
    if protocol.about(2):
        rest = " " + _("Leave the grey cells empty.") if protocol.about(1) else ""
        sides = _('"first" means the column "Translation", and "second" the column "Second translation".')
        yield _("Pairs"), sides + rest
    if any(item.aids.get("yes") or item.aids.get("no") for item in items):
        yield _("Samples"), _("In what earns a yes or a no, (a/b) is a or b, and [c] is optional.")
    for question in protocol.questions:
        lines = [question.criterion, _("Enter {answers}.", answers=question.describe_written())]
        if not question.binary:
            lines += [f"{step}: {label}" for step, label in question.names.items()]
        if example := question.example:
            shown = {_("Source"): example.source, _("Flawed"): example.flawed, _("Clean"): example.clean}
            lines += [f"{title}: {text}" for title, text in shown.items() if text]
        yield question.text, "\n".join(filter(None, lines))
