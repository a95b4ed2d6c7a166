"""Errors marked in the text, each with a severity and perhaps a category."""

import json
import math
import random
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Self, TypeGuard

from pydantic import Field, model_validator

from mteval.errors import InputError, listed, suggest
from mteval.locales import _
from mteval.protocols.question_types import span_notation
from mteval.protocols.question_types.base import (
    MAX_ANSWERS,
    Answer,
    Floats,
    ItemText,
    Question,
    Slips,
    UnlistedQuestion,
)
from mteval.protocols.question_types.span_notation import describe_notation, read_notation
from mteval.protocols.span import MAX_SPANS, ErrorSpan, Span
from mteval.protocols.spelling import folded

#: How a page draws a severity: one without weight, a lesser one, and the worst.
GRAVITIES = ("harmless", "mild", "grave")
#: A span may take in a few words around a known error.
_SLACK_CHARACTERS = 20

Weight = Annotated[float, Field(ge=0, le=1e6)]
Name = Annotated[str, Field(pattern=r"\S", max_length=200)]


def spans_of(answer: Answer) -> list[Span]:
    assert isinstance(answer, list)
    return [Span(**each) for each in answer]


def answer_of(spans: Iterable[Span]) -> Answer:
    """In one order, so that equal answers are stored as equal text."""

    def order(span: Span) -> tuple[object, ...]:
        where = (math.inf, 0) if span.start is None else (span.start, span.end)
        return span.side or "", *where, span.severity, span.category or ""

    return [span.to_json() for span in sorted(spans, key=order)]


class _BadSpanError(Exception):
    """Completes "A span"."""


class SpansQuestion(UnlistedQuestion):
    type: str = "spans"
    #: Each one's weight. A new span gets the first.
    severities: dict[Name, Weight] = Field(default={"minor": 1, "major": 5}, min_length=1, max_length=10)
    categories: list[Name] = Field(default_factory=list, max_length=MAX_ANSWERS)
    #: Accepted, but not offered on the page.
    other_categories: list[Name] = Field(default_factory=list, max_length=1_000)
    #: By category, in place of the severities' weights: one for all that have any, or one for each severity.
    weights: dict[str, Weight | dict[str, Weight]] = Field(default_factory=dict)

    has_spans = True
    written_out = True

    @model_validator(mode="after")
    def _check(self) -> Self:
        for names in (list(self.severities), self.all_categories):
            if len({*map(_plain, names)}) < len(names):
                raise ValueError("two severities or categories have the same name")
        for category, weight in self.weights.items():
            if category not in self.all_categories:
                raise ValueError(f'weights names "{category}", which is not among the categories')
            if isinstance(weight, dict) and (unknown := weight.keys() - self.severities.keys()):
                raise ValueError(f"weights names {listed(sorted(unknown))}, which is not a severity")
        return self

    @property
    def all_categories(self) -> list[str]:
        return [*self.categories, *self.other_categories]

    @property
    def gravities(self) -> dict[str, str]:
        harmless, mild, grave = GRAVITIES
        worst = max(self.severities.values())
        return {
            name: harmless if not weight else grave if weight == worst else mild
            for name, weight in self.severities.items()
        }

    @property
    def non_translation(self) -> str | None:
        """The category that stands for all of a translation's errors, if there is one."""
        return next((name for name in self.all_categories if _plain(name) == "non-translation"), None)

    def weight(self, span: Span) -> float:
        usual = self.severities[span.severity]
        own = self.weights.get(span.category or "", {})
        return own.get(span.severity, usual) if isinstance(own, dict) else own if usual else 0

    @property
    def severity_weights(self) -> dict[str, float]:
        return self.severities

    def texts(self) -> list[str]:
        parts = (part for name in self.categories for part in name.split("/"))
        return [*super().texts(), *self.severities, *parts]

    def spans(self, answer: Answer) -> list[Span]:
        return spans_of(answer)

    def error_spans(self, answer: Answer) -> list[ErrorSpan]:
        """A severity without weight marks no error, unless none has any."""
        weighed = any(self.severities.values())
        return [
            ErrorSpan(start, end, severity, category or "")
            for start, end, severity, category, side in spans_of(answer)
            if start is not None
            and end is not None
            and not side
            and (self.severities[severity] or not weighed)
        ]

    def label_name(self, label: float) -> str:
        return f"penalty {0 - label:.12g}"

    def describe_values(self) -> str:
        category = ', "category": ...' if self.categories else ""
        first = next(iter(self.severities))
        return f'a list of spans, such as [{{"start": 0, "end": 4, "severity": "{first}"{category}}}], or []'

    def describe(self) -> str:
        return "spans"

    def checked(self, given: object) -> Answer | None:
        try:
            return answer_of(self._span(each, None) for each in given) if _is_list(given) else None
        except _BadSpanError:
            return None

    def fault(self, given: object, text: ItemText | None = None) -> str | None:
        if not isinstance(given, list):
            return super().fault(given)
        if len(given) > MAX_SPANS:
            return f'The answer to "{self.id}" has more than the limit of {MAX_SPANS} spans.'
        for number, each in enumerate(given, 1):
            try:
                self._span(each, text)
            except _BadSpanError as error:
                return f'Span {number} of "{self.id}" {error}'
        return None

    def broken_rule(self, answer: Answer) -> str | None:
        if self._lawful(spans := spans_of(answer)) == spans:
            return None
        return _("A non-translation is the only error of its translation. Remove it, or the other errors.")

    def _lawful(self, spans: list[Span]) -> list[Span]:
        """Beside a non-translation, only what weighs nothing."""
        errors = [span for span in spans if self.weight(span)]
        name = self.non_translation
        whole = next((span for span in errors if name and span.category == name), None)
        return [span for span in spans if whole is None or span is whole or not self.weight(span)]

    def _span(self, given: object, text: ItemText | None) -> Span:
        if not isinstance(given, dict) or not {"start", "end", "severity"} <= given.keys() <= {*Span._fields}:
            raise _BadSpanError(
                'must have "start", "end" and "severity", and may have "category" and "side".'
            )
        start, end, side = given["start"], given["end"], given.get("side")
        if side not in (None, "source", "target", "translation"):
            raise _BadSpanError('has an unknown side. Write "source", or leave it out for the translation.')
        placed = type(start) is int and type(end) is int and 0 <= start < end < 2**31
        if not placed and (start is not None or end is not None):
            raise _BadSpanError("needs whole offsets from 0 with the start before the end, or two nulls.")
        category = given.get("category")
        if category is not None and not self.all_categories:
            raise _BadSpanError("has a category, but the question has none.")
        span = Span(
            start,
            end,
            _named(given["severity"], list(self.severities), "severity"),
            _named(category, self.all_categories, "category") if self.all_categories else None,
            "source" if side == "source" else None,
        )
        if text and (fault := span.past_end(len(text.source if span.side else text.translation))):
            raise _BadSpanError(fault)
        return span

    def read_cell(self, cell: str) -> Answer | None:
        try:
            return self.checked(json.loads(cell))
        except (ValueError, RecursionError):
            return None

    def cell_fault(self, cell: str) -> str | None:
        try:
            return self.fault(json.loads(cell))
        except (ValueError, RecursionError):
            return None

    def describe_written(self) -> str:
        return describe_notation(list(self.severities), [name for name in self._offered if name])

    def read_gold(self, cell: str, text: ItemText) -> Answer:
        """JSON as in any table, or the notation that quotes each span's words."""
        try:
            given = (
                json.loads(cell) if cell.startswith("[") else read_notation(cell, text, [*self.severities])
            )
        except (ValueError, RecursionError):
            raise InputError(f'"{self.id}" must be {self.describe_values()}.') from None
        answer = self.checked(given)
        if (fault := self.fault(given, text)) or answer is None:
            raise InputError(fault)
        return answer

    def reply_schema(self) -> dict[str, Any]:
        return span_notation.schema(list(self.severities), [name for name in self._offered if name])

    def describe_reply(self) -> str:
        return span_notation.describe(list(self.severities), [name for name in self._offered if name])

    def read_reply(self, given: object, text: ItemText) -> object:
        return [span_notation.locate(each, text) for each in given] if _is_list(given) else given

    def word(self, answer: Answer) -> str:
        if not isinstance(answer, list):
            return str(answer)
        found = [span.severity for span in spans_of(answer)]
        counts = [f"{found.count(severity)} {severity}" for severity in self.severities if severity in found]
        return " + ".join(counts) or "no errors"

    def number(self, answer: Answer) -> float:
        return round(0.0 - sum(map(self.weight, spans_of(answer))), 9)

    @property
    def middle(self) -> float:
        return 0

    @property
    def best_score(self) -> float:
        return 0

    @property
    def kinds(self) -> list[str]:
        return [*self.severities, *self.all_categories]

    def kinds_in(self, answer: Answer) -> set[str]:
        return {kind for span in spans_of(answer) for kind in (span.severity, span.category) if kind}

    def widest_gap(self, lowest: Floats, highest: Floats) -> float:
        """So a dispute is a gap of one error of the worst severity."""
        return max(self.severities.values()) / self.tolerance or 1

    def is_flaw(self, known: Answer) -> bool:
        return self.is_low(known)

    def kept(self, suggested: Answer, given: Answer) -> tuple[int, int]:
        spans = set(spans_of(suggested))
        return len(spans.intersection(spans_of(given))), len(spans)

    def is_right(self, known: Answer, given: Answer) -> bool:
        """Careful people differ over small errors, so it is enough to find half of the known ones by weight.

        Where none is known, spans pass that weigh less than one error of the worst severity.
        """
        if not self.is_flaw(known):
            return self.alike(known, given)
        marked = [span for span in spans_of(given) if self.weight(span)]
        found = (span for span in spans_of(known) if any(_finds(mark, span) for mark in marked))
        return 2 * sum(map(self.weight, found)) >= -self.number(known)

    def flaw_at(self, place: tuple[int, int] | None, intact: str = "") -> Answer:
        start, end = place or (None, None)
        worst = max(self.severities, key=self.severities.__getitem__)
        kinds = [Span(start, end, worst, category) for category in self._offered]
        return answer_of([next(filter(self.weight, kinds), kinds[0])])

    @property
    def flawless(self) -> Answer:
        return []

    def guessed(self, chance: random.Random, text: ItemText) -> Answer:
        return answer_of(
            self._lawful([self._any_span(chance, text) for _try in range(3) if chance.random() < 0.3])
        )

    def misjudged(self, true: Answer, slips: Slips, text: ItemText) -> Answer:
        """Some errors are overlooked, some get another severity, and now and then one is imagined."""
        kept = [
            span._replace(severity=slips.chance.choice(list(self.severities))) if slips.too_mild() else span
            for span in spans_of(true)
            if not slips.too_mild()
        ]
        imagined = [self._any_span(slips.chance, text)] if slips.too_strict() else []
        return answer_of(self._lawful(kept + imagined))

    @property
    def _offered(self) -> Sequence[str | None]:
        return self.categories or self.other_categories or [None]

    def _any_span(self, chance: random.Random, text: ItemText) -> Span:
        words = [word.span() for word in re.finditer(r"\w{1,20}", text.translation)]
        start, end = chance.choice([*words, (None, None)])
        return Span(start, end, chance.choice(list(self.severities)), chance.choice(self._offered))


def _is_list(given: object) -> TypeGuard[list[object]]:
    return isinstance(given, list) and len(given) <= MAX_SPANS


def _plain(name: str) -> str:
    """WMT writes both "Non-translation" and "Non-translation!"."""
    return folded(name).rstrip("!")


def _named(given: object, names: list[str], what: str) -> str:
    if not isinstance(given, str):
        raise _BadSpanError(f"needs a {what}, such as {listed(names[:3])}.")
    if given in names:
        return given
    for name in names:
        if _plain(name) == _plain(given):
            return name
    raise _BadSpanError(f'has the unknown {what} "{given[:64]}". {suggest(given[:64], names)}')


def _finds(mark: Span, known: Span) -> bool:
    """Something missing has no place, so any span for it will do: the same, or one in the source."""
    if mark.start is None or mark.end is None or known.start is None or known.end is None:
        return all(span.start is None or span.side for span in (mark, known))
    # Or marking every sentence whole would pass every check.
    pointed = mark.end - mark.start <= 2 * (known.end - known.start) + _SLACK_CHARACTERS
    return pointed and mark.side == known.side and mark.start < known.end and known.start < mark.end


def span_questions(questions: Iterable[Question]) -> list[SpansQuestion]:
    return [each for each in questions if isinstance(each, SpansQuestion)]
