"""A small yes/no suite, and campaigns on it."""

import csv
import json
from pathlib import Path


def entry(key, phenomenon="Words/Sense", **cells):
    """Its samples pass ``right KEY`` and fail ``wrong KEY``."""
    return {
        "id": key,
        "source": f"source {key}",
        "question": f"Is {key} right?",
        "phenomenon": phenomenon,
        "reference": f"right {key}",
        "yes_examples": f"(right/good) {key}",
        "no_examples": f"[very] wrong {key}",
        **cells,
    }


ENTRIES = [
    entry("a1", related="a2", explanation="Look at the object.", modules="dictionary"),
    entry("a2", modules="dictionary; parser", explanation="Look at the verb."),
    entry("b1", "Words/Noun\\/verb", modules="tagger"),
    entry("c1", "Tense/Past"),
]
OUTPUTS = {
    "old": ["right a1", "wrong a2", "wrong b1", "right c1"],
    "new": ["right a1", "good a2", "wrong b1", "wrong c1"],
}


def write_lines(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def write_rows(path, rows, **dialect):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_suite_campaign(folder, entries=ENTRIES, outputs=OUTPUTS, **keys):
    """The campaign is called ``probe``. Returns the path of its file."""
    write_rows(folder / "suite.csv", entries)
    defaults = {"name": "probe", "protocol": "yesno", "source_language": "de", "target_language": "en"}
    lines = [
        f"{key} = {json.dumps(value)}" for key, value in {**defaults, "suite": "suite.csv", **keys}.items()
    ]
    lines.append("[systems]")
    for name, texts in outputs.items():
        write_lines(folder / f"{name}.txt", texts)
        lines.append(f'{name} = "{name}.txt"')
    return write_lines(folder / "campaign.toml", lines)


def truthful(item):
    return {"answer": int("wrong" not in item.translation)}
