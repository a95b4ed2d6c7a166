"""A fold for each system, and inside it a list of sentences for each category."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from math import isnan

import numpy as np

from mteval.errors import plural
from mteval.protocols.model import Answer, Question
from mteval.protocols.question_types.spans import spans_of
from mteval.protocols.span import Span
from mteval.report.document import Cell, Column, Part, ReportTable, Section, Text
from mteval.report.document.names import question_titles
from mteval.report.ranking.figures import Ranking
from mteval.report.sentences.anchors import anchor
from mteval.report.sentences.figures import Losses, find_losses, longest_list
from mteval.report.study import Study
from mteval.stats.arrays import Ints


def sentences_part(study: Study, ranking: Ranking) -> Part:
    """A suite lists its failed sentences by phenomenon instead."""
    if study.is_suite:
        return Part(None)
    lists = _Lists(study)
    losses = find_losses(study, lists.given)
    most, by_system = longest_list(losses), defaultdict[str, list[Section]](list)
    for each in losses:
        by_system[each.system].append(lists.section(each, most))
    systems = [
        Section(f"sentences-of-{at}", system.name, subsections=by_system[system.name], page_only=True)
        for at, system in enumerate(ranking.systems)
        if system.name in by_system
    ]
    if not systems:
        return Part(None)
    findings = ["The translations that cost each system its points, by category."]
    if any(len(each.items) > most for each in losses):
        findings.append(f"A list holds the {most} lowest scores. The console's Items page has them all.")
    return Part(Section("sentences", "Sentences", findings, subsections=systems, page_only=True))


@dataclass(frozen=True)
class _Lists:
    study: Study

    @cached_property
    def given(self) -> dict[str, list[Answer | None]]:
        votes = self.study.consensus.votes
        return {each.id: votes.given(each.id) for each in votes.protocol.questions if each.marks_text}

    @cached_property
    def titles(self) -> dict[str, str]:
        return dict(question_titles(self.study.votes.protocol))

    @cached_property
    def starts(self) -> Ints:
        """An item's judgments run from its start to the next item's."""
        items = np.arange(len(self.study.labels) + 1)
        return np.searchsorted(self.study.consensus.votes.item, items)

    def section(self, losses: Losses, most: int) -> Section:
        question, kind = losses.category.question, losses.category.kind
        name = anchor(self.study, losses.system, question.id if question else None, kind)
        title, last = (self.titles[question.id], "Answers") if question else ("All categories", "Flaws")
        if self.study.votes.protocol.compares:
            title, last = "More losses than wins", "Most preferred to it"
        title += f": {kind}" if kind else ""
        which = f"The {most} lowest scores" if len(losses.items) > most else "Lowest score first"
        table = ReportTable(
            name,
            f"{losses.system}, {title}. {which}",
            [*map(Column, ("Segment", "Source", "Translation", "Score", last))],
            [self._row(losses, item) for item in losses.items[:most].tolist()],
        )
        search = {"system": losses.system}
        if question and question.middle is not None:
            search["category"] = f"{question.id}: {kind}" if kind else question.id
        count = f"{len(losses.items):,} of {plural(losses.judged, 'judged translation')}"
        return Section(name, title, [count], tables=[table], page_only=True, search=search)

    def _row(self, losses: Losses, item: int) -> list[Cell]:
        study, question = self.study, losses.category.question
        at = study.positions[study.votes.item_segment[item]]
        segment, judgments = study.corpus.segments[at], slice(self.starts[item], self.starts[item + 1])
        spans = [
            span
            for answers in self.given.values()
            for answer in answers[judgments]
            for span in spans_of(answer or [])
            if losses.category.kind in ("", span.severity, span.category)
        ]
        return [
            segment.id,
            Text(segment.source, study.settings.source_language, _places(spans, "source")),
            Text(
                study.corpus.outputs[losses.system][at], study.settings.target_language, _places(spans, None)
            ),
            float(losses.category.scores[item]),
            self._answers(question, item, judgments, spans)
            if question
            else self._reason(losses.system, item),
        ]

    def _reason(self, system: str, item: int) -> Cell:
        """For a score that is no one question's."""
        study = self.study
        if not study.votes.protocol.compares:
            return self._flaws(item)
        row, own = study.votes.item_segment[item], study.votes.systems.index(system)
        met = study.choices.where(study.choices.segment == row)
        winners = np.concatenate(
            [met.b[(met.a == own) & (met.sign < 0)], met.a[(met.b == own) & (met.sign > 0)]]
        )
        if not len(winners):
            return None
        text = study.corpus.outputs[study.votes.systems[np.bincount(winners).argmax()]][study.positions[row]]
        return Text(text, study.settings.target_language)

    def _answers(self, question: Question, item: int, judgments: slice, spans: list[Span]) -> str:
        column = self.study.votes.protocol.ids.index(question.id)
        if question.marks_text:
            words = [" ".join(filter(None, (span.severity, span.category))) for span in spans]
        else:
            numbers = self.study.consensus.votes.answers(column, judgments).tolist()
            words = [question.word(question.answer(each)) for each in sorted(filterfalse(isnan, numbers))]
        counts = ", ".join(f"{n} × {word}" if n > 1 else word for word, n in Counter(words).items())
        return f"Ruled, after: {counts}" if self.study.consensus.ruled[item, column] else counts

    def _flaws(self, item: int) -> str:
        questions, labels = self.study.votes.protocol.questions, self.study.labels[item].tolist()
        return ", ".join(
            self.titles[each.id]
            for each, label in zip(questions, labels, strict=True)
            if each.out_of_100 and each.bounds and label < each.bounds[1]
        )


def _places(spans: list[Span], side: str | None) -> list[tuple[int, int]]:
    return [(s.start, s.end) for s in spans if s.start is not None and s.end is not None and s.side == side]
