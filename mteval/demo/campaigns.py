"""The demo's campaign, in a database of its own."""

import csv
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mteval.campaigns.create import create_campaign
from mteval.campaigns.draft import Draft, read_campaign_file
from mteval.campaigns.people import Link, invite
from mteval.demo.simulation import AnswerKey, SimulatedAnnotator, simulate
from mteval.formats.text import InputFile, read_lines
from mteval.store.database import Database, open_database

SENTENCES = Path(__file__).parent / "sentences"
CAMPAIGN = "demo"

# The last one stops early. The visitor takes over that seat, and so can finish the campaign alone.
ANNOTATORS = (
    SimulatedAnnotator("simulated-strict", misses=0.03, false_alarms=0.012),
    SimulatedAnnotator("simulated-lenient", misses=0.2, false_alarms=0.002),
    SimulatedAnnotator("simulated-hasty", misses=0.12, false_alarms=0.015, batches=9),
)


@contextmanager
def scratch_database() -> Iterator[Database]:
    """An empty database that is removed afterwards."""
    with (
        tempfile.TemporaryDirectory(prefix="mteval-demo-") as folder,
        open_database(Path(folder, "demo.db"), create=True) as database,
    ):
        yield database


def prepare_demo(database: Database) -> Link:
    """Create the campaign, let the simulated annotators work, and return the visitor's link."""
    draft = read_campaign_file(InputFile.at(SENTENCES / "campaign.toml"))
    create_campaign(database, draft)
    key = _written_flaws(draft)
    for annotator in ANNOTATORS:
        simulate(database, draft.name, annotator, key)
    return invite(database, draft.name, ["visitor"])[0]


def _written_flaws(draft: Draft) -> AnswerKey:
    rows = csv.DictReader(read_lines(InputFile.at(SENTENCES / "flaws.csv")))
    listed = {(row["segment"], row["system"]): row["flaws"].split() for row in rows}
    flaws = {
        (segment.source, translation): listed.get((segment.id, system), [])
        for system, translations in draft.corpus.outputs.items()
        for segment, translation in zip(draft.corpus.segments, translations, strict=True)
    }
    return lambda item: {
        question: int(question not in flaws[item.source, item.translation]) for question in draft.protocol.ids
    }
