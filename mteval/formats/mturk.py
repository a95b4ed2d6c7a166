"""MTurk's batch results: a row for each assignment, an ``Answer.`` column for each field."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mteval.errors import InputError, Problems, listed, plural
from mteval.formats.json_lines import json_cell, parse_json
from mteval.formats.tables import Table, categorical

_PREFIX = "answer."
#: Where a form that is not split into columns leaves all its fields, as JSON.
_WHOLE_FORM = "answer.taskanswers"


def from_mturk(table: Table) -> tuple[Table, list[str]]:
    """The long table of the batch's labels, and what to tell the user."""
    item = "item" if "item" in table.titles else "hitid"
    rejected = np.array([cell.lower() == "rejected" for cell in table.cells("assignmentstatus")], dtype=bool)
    table, problems = table.where(~rejected), Problems()
    table.require(problems, [item, "workerid"])
    problems.check()
    answers = _chosen_options(_fields(table))
    if not answers:
        raise InputError(
            f"{table.file.name} looks like MTurk's batch results, but has no Answer. column filled in."
        )
    question, row = np.divmod(np.arange(len(answers) * len(table.frame)), len(table.frame))
    columns = {
        "item": categorical(table.codes(item)[row], table.values(item)),
        "annotator": categorical(table.codes("workerid")[row], table.values("workerid")),
        "question": categorical(question, [name.removesuffix(".label") for name in answers]),
        "label": categorical(np.arange(len(row)), [cell for cells in answers.values() for cell in cells]),
    }
    names = listed(columns["question"].categories, 50)
    notes = [f"Read as MTurk's batch results, with the questions {names}. To take fewer, use --questions."]
    if rejected.any():
        notes.append(f"Left out {plural(int(rejected.sum()), 'rejected assignment')}.")
    return Table(
        table.file, pd.DataFrame(columns, index=table.lines[row]), {key: key for key in columns}
    ), notes


def _fields(table: Table) -> dict[str, list[str]]:
    """The cells of each field that anyone filled in. MTurk writes ``{}`` for an empty text box."""
    fields = {
        key.removeprefix(_PREFIX): table.cells(key)
        for key in table.titles
        if key.startswith(_PREFIX) and key != _WHOLE_FORM
    }
    for row, cell in enumerate(table.cells(_WHOLE_FORM)):
        forms = parse_json(table.file, cell, int(table.lines[row])) if cell else []
        for form in forms if isinstance(forms, list) else [forms]:
            for name, value in _flattened(form if isinstance(form, dict) else {}):
                if name not in fields:
                    fields[name] = [""] * len(table.frame)
                fields[name][row] = value
    fields = {name: ["" if cell == "{}" else cell for cell in cells] for name, cells in fields.items()}
    return {name: cells for name, cells in fields.items() if any(cells)}


def _flattened(form: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in form.items():
        parts = (
            {f"{name}.{key}": each for key, each in value.items()}
            if isinstance(value, dict)
            else {name: value}
        )
        yield from ((json_cell(key).casefold(), json_cell(each).strip()) for key, each in parts.items())


def _chosen_options(fields: dict[str, list[str]]) -> dict[str, list[str]]:
    """Radio buttons come as a true/false field for each option. They are one question."""
    groups: dict[str, list[str]] = {}
    for name, cells in fields.items():
        is_option = "." in name and {cell.lower() for cell in cells} <= {"true", "false", ""}
        groups.setdefault(name.rpartition(".")[0] if is_option else name, []).append(name)
    answers = {}
    for group, names in groups.items():
        ticked = [
            [name.rpartition(".")[2] for name, cell in zip(names, row, strict=True) if cell.lower() == "true"]
            for row in zip(*(fields[name] for name in names), strict=True)
        ]
        if len(names) > 1 and group not in names and max(map(len, ticked)) == 1:
            answers[group] = ["".join(options) for options in ticked]
        else:
            answers |= {name: fields[name] for name in names}
    return answers
