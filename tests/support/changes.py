"""Changing a test's campaign, and looking at the result."""

import csv
import re
from dataclasses import asdict, replace
from decimal import Decimal

from mteval.admin.exports import export
from mteval.admin.invariants import find_faults
from mteval.admin.listing import summarize
from mteval.admin.pay import PayRates, pay_table
from mteval.admin.status import campaign_status
from mteval.campaigns.catalog import reading
from mteval.campaigns.changes.editing import Edits, edited_draft
from mteval.campaigns.changes.log import load_changes
from mteval.campaigns.changes.updating import update_campaign
from mteval.campaigns.judgments.annotations import load_annotations
from mteval.campaigns.judgments.exports import ExportOptions
from mteval.campaigns.loading import load_evaluation


def change(database, name="news", wording=None, **settings):
    plan = update_campaign(database, edited_draft(database, name, Edits(settings, wording or {})))
    assert find_faults(database) == []
    return plan


def votes_of(database, name="news"):
    with reading(database, name) as (connection, campaign):
        return load_annotations(connection, campaign)


def judges(database):
    """The author of each judgment that counts."""
    votes = votes_of(database)
    return sorted(votes.annotators[at] for at in votes.annotator)


def log_of(database, name="news"):
    with reading(database, name) as (connection, campaign):
        return [each.text for each in load_changes(connection, campaign)]


def outcome(database, folder, name="news"):
    """The status without its forecast, the pay, the exports, and what else a report reads.

    Of the export of everything, the rows are left out that are only on record as withdrawn.
    """
    export(database, name, folder / "judgments.out", None, ExportOptions(True, True, True, True))
    export(database, name, folder / "consensus.out", "consensus")
    judgments = csv.reader((folder / "judgments.out").read_text("utf-8").splitlines(keepends=True))
    with reading(database, name) as (connection, campaign):
        evaluation = load_evaluation(connection, name)
        return {
            "status": asdict(replace(campaign_status(connection, campaign), forecast=None)),
            "pay": pay_table(connection, campaign, PayRates(Decimal(1), Decimal(10), Decimal(100))),
            "listed": summarize(connection, campaign),
            "judgments": [row for row in judgments if "withdrawn" not in row],
            "consensus": (folder / "consensus.out").read_text("utf-8"),
            "report": repr((campaign, evaluation.corpus, evaluation.loaded_metrics, evaluation.stopped)),
        }


def with_numbered_items(path):
    """An export's text with its items numbered from 1, so that two campaigns' can be compared."""
    numbers = {}
    text = path.read_text("utf-8-sig")
    return re.sub(r"\bi[0-9a-f]{16}\b", lambda code: str(numbers.setdefault(code[0], len(numbers) + 1)), text)
