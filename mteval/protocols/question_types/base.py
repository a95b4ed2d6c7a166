"""What every type of question can do."""

import json
import math
import random
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from mteval.protocols.columns import RESERVED_COLUMNS
from mteval.protocols.span import ErrorSpan, Span
from mteval.protocols.spelling import folded, parse_number
from mteval.protocols.strict import StrictModel

#: A list holds spans, as JSON objects.
Answer = int | float | str | list[dict[str, Any]]
Answers = dict[str, Answer]
Level = Literal["nominal", "ordinal", "interval"]
#: How several people's answers become one.
Method = Literal["majority", "dawid-skene", "mean"]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

MAX_ANSWERS = 101


class ItemText(NamedTuple):
    """What an answer is about."""

    source: str
    translation: str
    #: The second translation of a pair.
    other: str | None = None


class Slips(NamedTuple):
    """How often a simulated annotator overlooks a flaw, and sees one where there is none."""

    misses: float
    false_alarms: float
    chance: random.Random

    def too_mild(self) -> bool:
        return self.chance.random() < self.misses

    def too_strict(self) -> bool:
        return self.chance.random() < self.false_alarms


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """In the form that strict structured output demands: every key required, and no other allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


class Example(StrictModel):
    """One source sentence, translated with the flaw and without it."""

    source: str = ""
    flawed: str
    clean: str
    source_language: str = ""
    target_language: str = ""


class Wording(StrictModel):
    """What an annotator reads of a question."""

    text: str = Field(min_length=1)
    criterion: str = ""
    example: Example | None = None


class Question(Wording):
    """The defaults suit a question whose answers are a few whole numbers, the highest being the best."""

    id: str = Field(pattern=r"^\w[\w-]*$", max_length=64)
    type: str
    for_target: dict[str, Wording] = Field(default_factory=dict)

    #: How many translations its tasks hold.
    translations: ClassVar[int] = 1
    #: Whether the answers are 0 (a fault) and 1.
    binary: ClassVar[bool] = False
    #: The consensus of votes that tie.
    tie: ClassVar[float] = math.nan
    #: Whether an answer's number depends on the translation. Then `on` must come before any use of `number`.
    needs_text: ClassVar[bool] = False
    #: Whether the consensus is the mean of the answers. Otherwise they are votes, and can tie.
    averaged: ClassVar[bool] = False
    #: Whether its scores run from 0 to 100, and so can be averaged with other questions'.
    out_of_100: ClassVar[bool] = True
    #: Whether it names a kind of flaw. A flaw can be planted, and a subtle one is easily missed.
    names_flaw: ClassVar[bool] = False
    #: Whether its answers are places in the texts.
    has_spans: ClassVar[bool] = False
    #: Whether an answer in a cell is written out in words, and is neither listed nor a number.
    written_out: ClassVar[bool] = False
    #: Whether "yes" and "no" are its own answers, which no mapping of cells may change.
    takes_truth: ClassVar[bool] = False

    @model_validator(mode="after")
    def _check_id(self) -> Self:
        if self.id.casefold() in RESERVED_COLUMNS:
            raise ValueError(f'the id "{self.id}" names a column of the judgments table; choose another')
        return self

    def reworded(self, say: Callable[[str], str]) -> Self:
        """With each text that is only words put through ``say``."""
        return self.model_copy(update={"text": say(self.text), "criterion": say(self.criterion)})

    def texts(self) -> list[str]:
        """Each text that annotators can read in another language."""
        found: list[str] = []

        def note(text: str) -> str:
            found.append(text)
            return text

        self.reworded(note)
        return [*found, *map(self.word, self.values)]

    def in_target(self, language: str) -> Self:
        """For translations into this language."""
        return self

    def on(self, translation: str) -> Self:
        """For the answers to one translation. See `needs_text`."""
        return self

    @property
    def post_edits(self) -> bool:
        """Whether its answers are the translation, corrected."""
        return False

    @property
    def level(self) -> Level:
        """The level at which agreement is measured."""
        return "nominal"

    @property
    @abstractmethod
    def values(self) -> tuple[Answer, ...]:
        """Every valid answer, in order. Empty where they cannot be listed."""

    @abstractmethod
    def describe_values(self) -> str:
        """Completes "The answer must be"."""

    def describe(self) -> str:
        """The kind of question in a few words."""
        return self.describe_values()

    def checked(self, given: object) -> Answer | None:
        """The answer that a JSON value gives, if it gives one."""
        values = self.values
        return values[values.index(given)] if given in values and not isinstance(given, bool) else None

    def fault(self, given: object, text: ItemText | None = None) -> str | None:
        """Why a JSON value is no answer, to ``text`` if that is known. None if it is one."""
        if self.checked(given) is None:
            return f'The answer to "{self.id}" must be {self.describe_values()}.'
        return None

    def broken_rule(self, answer: Answer) -> str | None:
        """Which of the guidelines' rules a new answer breaks. Imported answers are taken as they are."""
        return None

    def mirrored(self, answer: Answer) -> Answer:
        """What says the same when a pair's two translations change places."""
        return answer

    @property
    def indifferent(self) -> Answer:
        """The answer that favours neither translation. Only a question about a pair has one."""
        raise NotImplementedError

    def read_cell(self, cell: str) -> Answer | None:
        """The answer that a table's cell spells, if it spells one."""
        if (number := parse_number(cell)) is not None:
            return self.checked(number)
        named = [value for value, name in self.names.items() if cell and folded(name) == folded(cell)]
        return named[0] if len(named) == 1 else None

    def cell_fault(self, cell: str) -> str | None:
        """Why a cell is no answer, where there is more to say than what the answers are."""
        return None

    def describe_written(self) -> str:
        """Completes "Enter", for a person who fills in a workbook."""
        return self.describe_values()

    def read_gold(self, cell: str, text: ItemText) -> Answer:
        """An answer that has to be read beside its texts. Only one that is `written_out` has such."""
        raise NotImplementedError

    def reply_schema(self) -> dict[str, Any]:
        """The JSON Schema of a language model's answer. Words, since 0 for "flawed" is easily misread.

        No type may use ``minimum``, ``maximum`` or ``maxLength``, which Anthropic's server rejects.
        """
        return {"type": "string", "enum": [*map(self.word, self.values)]}

    def describe_reply(self) -> str:
        """Completes "Answer with", for a language model."""
        return " or ".join(json.dumps(self.word(value), ensure_ascii=False) for value in self.values)

    def read_reply(self, given: object, text: ItemText) -> object:
        """A language model's answer as a page would send it, still to be checked."""
        return self.read_cell(given) if isinstance(given, str) else given

    def cell(self, answer: Answer) -> int | float | str:
        """The inverse of `read_cell`."""
        return json.dumps(answer, ensure_ascii=False) if isinstance(answer, list) else answer

    @property
    def names(self) -> dict[int, str]:
        """What the answers that are numbers stand for."""
        return {}

    def word(self, answer: Answer) -> str:
        """An answer as people read it."""
        return str(answer)

    def summary(self, answers: Sequence[Answer]) -> str:
        """Several people's answers in a few words. Empty where there is nothing to tell."""
        return ", ".join(map(self.word, sorted(answers, key=self.number)))

    def number(self, answer: Answer) -> float:
        """An answer as arrays hold it."""
        assert isinstance(answer, int | float)
        return answer

    def numbers(self, answers: Sequence[Answer | None], texts: Sequence[ItemText] = ()) -> Floats:
        """`number` of many answers, NaN for none. With `needs_text`, ``texts`` has each answer's."""
        return np.array([math.nan if each is None else self.number(each) for each in answers], dtype=float)

    def answer(self, number: float) -> Answer:
        """The inverse of `number`, as far as it has one."""
        return int(number)

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The numbers of the worst and the best answer. None if no answer is better than another."""
        return self.number(self.values[0]), self.number(self.values[-1])

    @property
    def scored(self) -> bool:
        return self.bounds is not None

    def scores(self, numbers: Floats) -> Floats:
        """Higher is better. NaN where the question gives no score."""
        worst, best = self.bounds or (np.nan, np.nan)
        return 100 * (numbers - worst) / (best - worst)

    @property
    def middle(self) -> float | None:
        """An answer whose number is below this says that the translation is poor."""
        return sum(self.bounds) / 2 if self.bounds else None

    @property
    def best_score(self) -> float:
        """The score of a translation with no fault."""
        return 100 if self.out_of_100 else math.inf

    @property
    def score_range(self) -> tuple[float, float]:
        """The lowest and the highest score that an answer can have."""
        return 0 if self.out_of_100 else -math.inf, self.best_score

    @property
    def kinds(self) -> list[str]:
        """The kinds of fault that its answers tell apart, which items can be searched by."""
        return []

    def kinds_in(self, answer: Answer) -> set[str]:
        return set()

    def is_low(self, answer: Answer) -> bool:
        return self.middle is not None and self.number(answer) < self.middle

    def closeness(self, lowest: Floats, highest: Floats) -> Floats:
        """How close together averaged answers lie, from 0 to 1. Too little is a dispute."""
        return 1 - (self.scores(highest) - self.scores(lowest)) / 100

    @property
    def tolerance(self) -> float:
        """Averaged answers whose closeness falls short of 1 by less than this are not in dispute."""
        return 0

    def near(self, lowest: Floats, highest: Floats) -> Mask:
        """Whether the numbers of two answers are the same, or too close for a dispute."""
        if not self.tolerance:
            return np.asarray(lowest == highest)
        return np.asarray(np.round(self.closeness(lowest, highest) + self.tolerance, 9) > 1)

    def alike(self, one: Answer, other: Answer) -> bool:
        """`near`, for two answers."""
        if not self.tolerance:
            return one == other
        return bool(self.near(*np.sort([[self.number(one)], [self.number(other)]], axis=0))[0])

    def method(self, asked: Method) -> Method:
        """How its votes combine in a campaign that asks for this method."""
        if self.averaged:
            return "mean"
        return "majority" if asked == "mean" else asked

    def verdicts(self, labels: Floats) -> Floats:
        """What each consensus says, without how many votes it had."""
        return labels

    def overturns(self, ruled: Floats, voted: Floats) -> Mask:
        """Settling a tie overturns nothing, and neither does a step of a scale that is next to the mean."""
        return np.asarray(np.abs(ruled - voted) >= 1)

    def as_labels(self, numbers: Floats) -> Floats:
        """The answers as agreement counts them."""
        return numbers

    def label_name(self, label: float) -> str:
        """What a report calls one of `as_labels`."""
        return f"{label:.12g}"

    @property
    def flaw_label(self) -> float | None:
        """The one of `as_labels` that reports a fault, if the only other answer is that there is none."""
        return None

    def can_be_strict(self, labels: Floats) -> bool:
        """Whether lower ones among these labels are stricter."""
        return self.scored

    @property
    def severity_weights(self) -> dict[str, float]:
        """Of the errors that its answers mark in the texts. Empty if they mark none."""
        return {}

    def spans(self, answer: Answer) -> list[Span]:
        return []

    def weight(self, span: Span) -> float:
        return 0

    def error_spans(self, answer: Answer) -> list[ErrorSpan]:
        """Those of `spans` whose places are compared for agreement."""
        return []

    def votes_text(self, numbers: Iterable[float]) -> str:
        """An item's votes as a ruling remembers them: the count of each value."""
        given = list(numbers)
        return ",".join(str(given.count(self.number(value))) for value in self.values)

    def is_flaw(self, known: Answer) -> bool:
        """Whether a known answer is one that an annotator must find, and not the safe guess."""
        return self.middle is None or self.number(known) <= self.middle

    def kept(self, suggested: Answer, given: Answer) -> tuple[int, int]:
        """How many of a draft's suggestions an answer keeps as they were, and how many there are."""
        return int(given == suggested), 1

    def is_right(self, known: Answer, given: Answer) -> bool:
        return given == known

    def flaw_at(self, place: tuple[int, int] | None, intact: str = "") -> Answer:
        """The answer to a flaw that was planted in ``intact``, between two offsets or by an omission."""
        return self.values[0]

    @property
    def flawless(self) -> Answer:
        """The answer of someone who passes everything."""
        return self.values[-1]

    def guessed(self, chance: random.Random, text: ItemText) -> Answer:
        """The answer of someone who does not read."""
        return chance.choice(self.values)

    def invented(self, chance: random.Random, text: ItemText) -> Answer:
        """A true answer for a simulation."""
        return self.guessed(chance, text)

    def misjudged(self, true: Answer, slips: Slips, text: ItemText) -> Answer:
        """A simulated answer."""
        values = self.values
        at, last, step = values.index(true), len(values) - 1, max(1, len(values) // 5)
        if at < last and slips.too_mild():
            return values[min(at + step, last)]
        return values[max(at - step, 0)] if slips.too_strict() else true


class UnlistedQuestion(Question):
    """Its number is its score, in a unit of its own."""

    averaged = True
    out_of_100 = False

    @property
    def level(self) -> Level:
        return "interval"

    @property
    def values(self) -> tuple[Answer, ...]:
        return ()

    @property
    def bounds(self) -> tuple[float, float] | None:
        return None

    @property
    def scored(self) -> bool:
        return True

    def scores(self, numbers: Floats) -> Floats:
        return numbers

    def answer(self, number: float) -> Answer:
        return int(number) if number == int(number) else float(number)

    @abstractmethod
    def widest_gap(self, lowest: Floats, highest: Floats) -> Floats | float:
        """The gap at which two answers have nothing in common."""

    def closeness(self, lowest: Floats, highest: Floats) -> Floats:
        return np.maximum(1 - (highest - lowest) / self.widest_gap(lowest, highest), 0)

    @property
    def tolerance(self) -> float:
        return 0.25

    def votes_text(self, numbers: Iterable[float]) -> str:
        return ",".join(str(self.answer(number)) for number in sorted(numbers))
