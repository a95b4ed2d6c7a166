"""What agreement is measured on, whether it comes from a campaign or from a file."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from mteval.protocols.model import Question
from mteval.protocols.question_types.spans import SpansQuestion, spans_of
from mteval.protocols.span import Span
from mteval.report.document import Named, Text
from mteval.report.document.names import question_titles
from mteval.stats.agreement.labels import Labels, Level
from mteval.stats.agreement.spans import Mark, Marking
from mteval.stats.arrays import Floats, Ints, Mask

if TYPE_CHECKING:
    from mteval.campaigns.judgments.votes import Votes

#: "Flawed" and "no".
FLAWED = 0
SCORE = "sentence score"


@dataclass(frozen=True)
class LabelledQuestion:
    """One question with its labels."""

    id: str
    level: Level
    labels: Labels
    #: What the answers 0, 1, ... are called. Empty where they are plain numbers.
    names: Sequence[str] = ()
    #: Whether the answers are 0 (`FLAWED`) and 1.
    binary: bool = False
    #: For fine answers, which nobody expects to match: whether a lower and a higher one are near enough.
    close: Callable[[Floats, Floats], Mask] | None = None
    #: For spans: one for each label, whose value is then less the sum of the spans' weights.
    markings: Sequence[Marking] | None = None
    #: What annotators were shown, where that is known.
    text: str = ""

    @property
    def title(self) -> Named:
        return Named(self.text or self.id, self.id)

    def by(self, annotator: int) -> "LabelledQuestion":
        keep = self.labels.annotator == annotator
        markings = None if self.markings is None else list(compress(self.markings, keep))
        return replace(self, labels=self.labels.where(keep), markings=markings)

    def alike(self, lowest: Floats, highest: Floats) -> Mask:
        return np.asarray(lowest == highest) if self.close is None else self.close(lowest, highest)

    @property
    def ordered(self) -> bool:
        """Whether one answer is lower than another, so that a person can be strict."""
        return self.binary or self.level != "nominal"

    def name(self, value: float) -> str:
        if self.markings is not None:
            return f"penalty {0 - value:.12g}"
        return self.names[int(value)] if self.names else f"{value:.12g}"


@dataclass(frozen=True)
class Panel:
    """Independent judgments."""

    questions: Sequence[LabelledQuestion]
    #: None where the questions give no score.
    score: LabelledQuestion | None
    annotators: Sequence[str]
    #: One more than the highest item number.
    items: int
    judgments: int
    #: How many of the judgments are simulated.
    simulated: int = 0
    #: The tie-breaks and automatic answers, which are not independent.
    left_out: int = 0
    #: What the labels' segments are: "segment" or "document".
    resampled: str = "segment"
    claims_objectivity: bool = False
    #: Whether the score is simply one question's answer, and so needs no row of its own.
    score_is_asked: bool = False


@dataclass(frozen=True)
class ItemTexts:
    """How a reader finds an item again."""

    name: str
    segment: str | None = None
    systems: Sequence[str] = ()
    source: Text | None = None
    translation: Text | None = None


#: From an item's number.
Describe = Callable[[int], ItemTexts]


def numbered(item: int) -> ItemTexts:
    return ItemTexts(str(item + 1))


def marks_of(spans: Iterable[Span], neutral: Collection[str]) -> list[Mark]:
    """The errors that have a place in the translation."""
    return [
        Mark(span.start, span.end, span.severity, span.category or "")
        for span in spans
        if span.start is not None and span.end is not None and not span.side and span.severity not in neutral
    ]


def panel_of_votes(votes: "Votes", documents: Ints | None = None, lengths: Sequence[int] = ()) -> Panel:
    """``documents`` numbers each segment's, to resample those. ``lengths`` are the items' translations'."""
    used = votes.independent()
    protocol, segment = used.protocol, used.item_segment[used.item]
    unit = segment if documents is None else documents[segment]

    def labels(values: Floats) -> Labels:
        return Labels.answered(unit, used.item, used.annotator, values)

    questions, titles = [], question_titles(protocol)
    for at, question in enumerate(protocol.questions):
        labelled = _labelled_question(question, used.answers(at), labels)
        if isinstance(question, SpansQuestion):
            labelled = replace(labelled, markings=_markings(question, used, unit, lengths))
        questions.append(replace(labelled, text=titles[question.id]))
    return Panel(
        questions=questions,
        score=LabelledQuestion(SCORE, "interval", labels(used.scores), text=SCORE.capitalize())
        if protocol.scoring
        else None,
        annotators=used.annotators,
        items=len(used.item_ids),
        judgments=len(used.item),
        simulated=int(used.simulated.sum()),
        left_out=len(votes.item) - len(used.item),
        resampled="segment" if documents is None else "document",
        claims_objectivity=protocol.claims_objectivity,
        score_is_asked=any(each.id == protocol.score and each.markings is None for each in questions),
    )


def _markings(question: SpansQuestion, votes: "Votes", unit: Ints, lengths: Sequence[int]) -> list[Marking]:
    weightless = [name for name, weight in question.severities.items() if not weight]
    neutral = weightless if len(weightless) < len(question.severities) else []
    return [
        Marking(segment, item, lengths[item] if lengths else None, marks_of(spans_of(answer), neutral))
        for segment, item, answer in zip(
            unit.tolist(), votes.item.tolist(), votes.given(question.id), strict=True
        )
        if answer is not None
    ]


def _labelled_question(
    question: Question, answers: Floats, labels: Callable[[Floats], Labels]
) -> LabelledQuestion:
    def close(lowest: Floats, highest: Floats) -> Mask:
        return question.closeness(lowest, highest) > 1 - question.tolerance

    if question.scored:
        names = [*map(question.word, question.values)] if question.binary else []
        fine = close if question.tolerance else None
        return LabelledQuestion(question.id, question.level, labels(answers), names, question.binary, fine)
    # In alphabetical order, as a file's labels are, so that an export resamples as its campaign does.
    options = [*map(question.word, question.values)]
    names = sorted(options)
    places = np.array([*map(names.index, options), np.nan])[np.nan_to_num(answers, nan=-1).astype(int)]
    return LabelledQuestion(question.id, question.level, labels(places), names)
