"""The judgments table: ``segment,system,annotator``, then a column for each question."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mteval.errors import Problems, suggest
from mteval.formats.tables import Table, header_key, read_table
from mteval.formats.text import InputFile
from mteval.protocols.model import KEY_COLUMNS, RESERVED_COLUMNS, Answer, Answers, Protocol, Question

ORIGINS = ("import", "person", "automatic", "simulated")
PURPOSES = ("real", "extra", "check", "repeat", "training")


@dataclass(frozen=True)
class JudgmentRows:
    """A checked judgments table. The arrays have one entry for each row of ``table``."""

    table: Table
    #: The distinct sets of answers, and which of them each row holds.
    patterns: list[Answers]
    pattern: NDArray[np.int64]
    #: Positions in `ORIGINS` and `PURPOSES`.
    origin: NDArray[np.int64]
    purpose: NDArray[np.int64]


def read_judgments(file: InputFile, protocol: Protocol) -> JudgmentRows:
    table, problems = read_table(file, KEY_COLUMNS), Problems()
    columns = _question_columns(table, protocol)
    for column in KEY_COLUMNS:
        table.reject(problems, column, [""], f"the {column} is empty. Fill it in on every row.".format)
    origin = _words(table, "origin", ORIGINS, problems)
    purpose = _words(table, "purpose", PURPOSES, problems)
    parsed = [_answers(table, column, question, problems) for column, question in columns.items()]
    problems.check()

    codes = [table.frame[column].cat.codes.to_numpy() for column in columns]
    pattern = np.zeros(len(table.frame), dtype=np.int64)
    for column_codes, values in zip(codes, parsed, strict=True):
        pattern = pd.factorize(pattern * len(values) + column_codes)[0]
    patterns = [
        {
            question.id: answer
            for question, column_codes, values in zip(columns.values(), codes, parsed, strict=True)
            if (answer := values[column_codes[row]]) is not None
        }
        for row in np.unique(pattern, return_index=True)[1]
    ]
    return JudgmentRows(table, patterns, pattern, origin, purpose)


def parse_answer(question: Question, cell: str) -> Answer | None:
    """The answer that a cell spells, or None if it spells none."""
    if question.type == "choice":
        return next((option for option in question.options if header_key(option) == header_key(cell)), None)
    whole = re.fullmatch(r"([+-]?\d{1,9})(?:[.,]0*)?", cell)
    return int(whole[1]) if whole and int(whole[1]) in question.values else None


def _question_columns(table: Table, protocol: Protocol) -> dict[str, Question]:
    problems = Problems()
    columns = {header_key(question.id): question for question in protocol.questions}
    for key, title in table.titles.items():
        if key not in columns and key not in RESERVED_COLUMNS:
            problems.add(
                f'{table.file.name}: the column "{title}" is no question. {suggest(key, protocol.ids)}'
            )
    for key, question in columns.items():
        if key not in table.titles:
            problems.add(
                f'{table.file.name} has no column "{question.id}". Add it, empty if nobody answered it.'
            )
    problems.check()
    return columns


def _answers(table: Table, column: str, question: Question, problems: Problems) -> list[Answer | None]:
    cells = table.values(column)
    answers = [parse_answer(question, cell) for cell in cells]
    bad = [cell for cell, answer in zip(cells, answers, strict=True) if cell and answer is None]
    expected = question.describe_values()
    table.reject(
        problems, column, bad, lambda cell: f'"{question.id}" is "{cell[:40]}", but must be {expected}.'
    )
    return answers


def _words(table: Table, column: str, words: tuple[str, ...], problems: Problems) -> NDArray[np.int64]:
    """Each row's position in ``words``. An empty cell, or no such column, means the first."""
    if column not in table.titles:
        return np.zeros(len(table.frame), dtype=np.int64)
    cells = table.values(column)
    positions = pd.Index(words).get_indexer(pd.Index([cell.lower() or words[0] for cell in cells]))
    bad = [cell for cell, position in zip(cells, positions, strict=True) if position < 0]
    table.reject(
        problems, column, bad, lambda cell: f'unknown {column} "{cell[:40]}". {suggest(cell, words)}'
    )
    return np.asarray(positions[table.frame[column].cat.codes.to_numpy()], dtype=np.int64)
