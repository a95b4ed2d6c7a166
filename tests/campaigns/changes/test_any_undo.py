"""Judgments mixed with every change and undo, in random orders, under every protocol and layout."""

import random
import time
from contextlib import suppress
from dataclasses import replace
from unittest.mock import patch

import pytest
from sqlalchemy import select

from mteval.admin.invariants import find_faults
from mteval.campaigns.catalog import reading
from mteval.campaigns.changes.editing import Edits, edited_draft
from mteval.campaigns.changes.log import load_changes
from mteval.campaigns.changes.naming import merge_people, rename_person, rename_system
from mteval.campaigns.changes.undoing import undo
from mteval.campaigns.changes.updating import add_system, remove_system, update_campaign
from mteval.campaigns.changes.wrong_link import replace_and_set_aside
from mteval.campaigns.judgments.imports.importing import import_judgments
from mteval.campaigns.judgments.imports.storing import restore_import, withdraw_import
from mteval.campaigns.lifecycle import set_state
from mteval.campaigns.metrics.importing import import_metric
from mteval.campaigns.metrics.stored import remove_metric
from mteval.campaigns.people.exclusion import exclude, reinstate
from mteval.campaigns.people.roster import invite
from mteval.data.corpus import Corpus
from mteval.errors import InputError
from mteval.formats.tables.writing import write_table
from mteval.formats.text import InputFile
from mteval.protocols.builtin import builtin_names, builtin_protocol
from mteval.store import tables as t
from tests.support.adjudicators import Adjudicator
from tests.support.annotators import Annotator, annotators, status_of
from tests.support.campaigns import document_corpus, make_campaign
from tests.support.changes import outcome, votes_of
from tests.support.preferences import MIXED

PROTOCOLS = [*map(builtin_protocol, builtin_names()), MIXED["protocol"]]
DESIGNS = [
    {"adjudication": {"automatic_extra": True}},
    {"unit": "document", "goal": "winner"},
    {"layout": "side-by-side", "merge_identical": False, "quality": {"repeat_rate": 0.3}},
    {"unit": "document", "layout": "side-by-side", "segments_per_screen": 2},
]
SYSTEMS = ["alpha", "beta", "gamma"]
CHANGES = [
    *("target", "sample", "append", "retranslate", "reword", "add", "remove", "rename_system", "metric"),
    *("drop_metric", "rename", "merge", "exclude", "set_aside", "relink", "load", "state"),
]


class Run:
    """Simulated people and a researcher, who act at random."""

    def __init__(self, database, folder, seed):
        self.database, self.folder, self.chance = database, folder, random.Random(seed)
        self.protocol = PROTOCOLS[seed % len(PROTOCOLS)]
        design = DESIGNS[(seed + seed // len(PROTOCOLS)) % len(DESIGNS)]
        design = design | {"layout": "side-by-side"} if self.protocol.compares else design
        corpus = document_corpus([2, 1, 1], SYSTEMS[:2])
        corpus.outputs["beta"][2] = corpus.outputs["alpha"][2]
        settings = {"judgments_per_item": 2, "batch_size": 4, "sample": 3, **design}
        make_campaign(database, corpus=corpus, protocol=self.protocol, **settings)
        self.people, self.judge = annotators(database, *"abcd"), Adjudicator(database)
        self.hours, self.shown, self.acknowledged, self.count = 0, [], set(), 0

    def answers(self, other, translation=""):
        def any_answer(question):
            if other == translation:
                return "tie"
            if question.has_spans:
                return question.flaw_at((0, 2)) * self.chance.randrange(2)
            return self.chance.choice(question.values) if question.values else "text"

        return {each.id: any_answer(each) for each in self.protocol.asked_of(other)}

    def person(self):
        return self.chance.choice([each for each in self.people if each.caller])

    def draft(self, **settings):
        return edited_draft(self.database, "news", Edits(settings))

    def system(self):
        return self.chance.choice(list(self.draft().corpus.outputs))

    def file(self, header, rows):
        write_table(self.folder / "in.csv", header, rows)
        return InputFile.at(self.folder / "in.csv")

    def work(self):
        """Now and then someone answers an old screen, late or once more."""
        person = self.person()
        for _ in range(self.chance.randint(1, 4)):
            if (step := person.next()).status == "item":
                self.shown.append((person, step.item))
            old = self.shown and self.chance.random() < 0.3
            if (old or step.status == "item") and self.chance.random() < 0.85:
                whose, item = self.chance.choice(self.shown) if old else self.shown[-1]
                if whose.caller and self.chance.random() < 0.1:
                    whose.skip(item)
                elif whose.caller:
                    self.count += 1
                    whose.submit(item, self.answers(item.other, item.translation), comment=str(self.count))
                    self.acknowledged.add(str(self.count))
        self.hours += self.chance.random() < 0.3

    def rule(self):
        if (step := self.judge.next(include_waiting=True)).status == "dispute":
            self.judge.rule(step.dispute, **self.answers(step.dispute.other, step.dispute.translation))

    def target(self):
        update_campaign(self.database, self.draft(judgments_per_item=self.chance.randint(1, 3)))

    def sample(self):
        update_campaign(self.database, self.draft(sample=self.chance.choice([2, 3, None])))

    def append(self):
        draft = self.draft()
        key = str(len(draft.corpus.segments) + 1)
        segments = [
            *draft.corpus.segments,
            replace(draft.corpus.segments[0], id=key, source=key, document=key),
        ]
        outputs = {name: [*lines, f"{name} {key}"] for name, lines in draft.corpus.outputs.items()}
        update_campaign(self.database, replace(draft, corpus=Corpus(segments, outputs)))

    def retranslate(self):
        draft = self.draft()
        draft.corpus.outputs[self.system()][self.chance.randrange(4)] += " again"
        update_campaign(self.database, draft)

    def reword(self):
        edits = Edits(wording={"instructions": f"Version {self.chance.randrange(3)}."})
        update_campaign(self.database, edited_draft(self.database, "news", edits))

    def add(self):
        name, lines = self.chance.choice(SYSTEMS), self.draft().corpus.outputs[self.system()]
        (self.folder / "new.txt").write_text("\n".join([f"{name} 1", *lines[1:]]))
        again = self.chance.random() < 0.3
        add_system(self.database, "news", name, InputFile.at(self.folder / "new.txt"), judge_again=again)

    def remove(self):
        remove_system(self.database, "news", self.system())

    def rename_system(self):
        rename_system(self.database, "news", self.system(), self.chance.choice([*SYSTEMS, "delta"]))

    def metric(self):
        rows = [[segment, self.system(), self.chance.random()] for segment in "123"]
        import_metric(self.database, "news", self.file(["segment", "system", "comet"], rows))

    def drop_metric(self):
        remove_metric(self.database, "news", "comet")

    def rename(self):
        rename_person(self.database, "news", self.person().caller.name, self.chance.choice("abcdef"))

    def merge(self):
        merge_people(self.database, "news", self.person().caller.name, self.person().caller.name)

    def exclude(self):
        exclude(self.database, "news", self.chance.choice([self.person(), self.judge]).caller.name, "Hasty")

    def set_aside(self):
        link, _ = replace_and_set_aside(self.database, "news", self.person().caller.name)
        self.people.append(Annotator(self.database, link))

    def relink(self):
        [link] = invite(self.database, "news", [self.person().caller.name])
        self.people.append(Annotator(self.database, link))

    def load(self):
        who, pair = self.chance.choice([self.person().caller.name, "guest"]), self.protocol.compares
        rows, systems = [], list(self.draft().corpus.outputs)
        for segment in self.chance.sample(votes_of(self.database).tasks.segments, 2):
            answers = self.answers("other" if pair else None)
            cells = [
                each.cell(answers[each.id]) if each.id in answers else None
                for each in self.protocol.questions
            ]
            rows.append([segment, systems[-1], who, *cells, *systems[:pair]])
        header = ["segment", "system", "annotator", *self.protocol.ids, *["other_system"][:pair]]
        import_judgments(self.database, "news", self.file(header, rows), replace=True)

    def state(self):
        set_state(self.database, "news", self.chance.choice(["open", "open", "paused", "closed"]))

    def log(self):
        with reading(self.database, "news") as (connection, campaign):
            return load_changes(connection, campaign)

    def undo_any(self):
        if lines := [line.number for line in self.log() if line.can_be_undone]:
            undo(self.database, "news", self.chance.choice(lines))

    def undo_by_name(self):
        reinstate(self.database, "news", self.person().caller.name)

    def withdraw(self):
        self.chance.choice([withdraw_import, restore_import])(
            self.database, "news", self.chance.randint(1, 2)
        )

    def change(self):
        """Most changes are undone before anyone works, which must leave no trace.

        After an invitation in between, the undo has to work out what it would else put back.
        """
        kind, lines = self.chance.choice(CHANGES), len(self.log())
        undone, between = self.chance.choice([(False, False), (True, False), (True, True)])
        before = undone and outcome(self.database, self.folder)
        getattr(self, kind)()
        if not undone or len(self.log()) == lines:
            return
        assert find_faults(self.database) == [], kind
        # Such an undo brings back no lease, so a late judgment may take its place.
        between = between and not any(each["surplus"] for each in before["status"]["annotators"].values())
        if between:
            self.count += 1
            invite(self.database, "news", [f"idle {self.count}"], "adjudicator")
        try:
            undo(self.database, "news")
        except InputError as error:
            raise AssertionError(kind) from error
        after = outcome(self.database, self.folder)
        assert (without_leases(after) == without_leases(before)) if between else (after == before), kind


def without_leases(outcome):
    """Nor has it the idle adjudicators."""
    people = {name: each for name, each in outcome["status"]["annotators"].items() if "idle" not in name}
    return outcome | {
        "status": outcome["status"] | {"annotators": {k: v | {"holding": 0} for k, v in people.items()}}
    }


def run(database, folder, seed, steps=16):
    one, clock = Run(database, folder, seed), time.time
    with patch.object(time, "time", lambda: clock() + 3_600 * one.hours):
        play(one, database, steps)


def play(one, database, steps):
    moves = {one.work: 9, one.change: 9, one.undo_any: 4, one.rule: 1, one.undo_by_name: 1, one.withdraw: 1}
    for move in one.chance.choices(list(moves), list(moves.values()), k=steps):
        # A change may be refused, a judged item cannot be skipped, and a set-aside one is no longer theirs.
        with suppress(InputError):
            move()
        assert find_faults(database) == [], move.__name__

    with database.read() as connection:
        assert one.acknowledged <= set(connection.scalars(select(t.judgment.c.comment)))
    set_state(database, "news", "open")
    one.hours += 2
    for person in annotators(database, *"vwxyz"):
        person.judge_all(lambda item: one.answers(item.other, item.translation))
    votes = votes_of(database)
    assert len(set(zip(votes.task, votes.annotator, strict=True))) == len(votes.task)
    assert (status_of(database).finished, find_faults(database)) == (True, [])


@pytest.mark.parametrize("seed", range(len(PROTOCOLS)), ids=[each.name for each in PROTOCOLS])
def test_what_is_stored_follows_from_the_facts_after_every_step(database, tmp_path, seed):
    run(database, tmp_path, seed + len(PROTOCOLS) * (not database.is_sqlite))
