"""A protocol and its questions."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from mteval.errors import InputError, listed, suggest
from mteval.protocols.languages import primary_language

Answer = int | str
Answers = dict[str, Answer]
QuestionType = Literal["flaw", "yesno", "scale", "choice"]

MAX_QUESTIONS = 50
MAX_ANSWERS = 101

#: The columns of a judgments table that are not questions, and so cannot be a question's id.
KEY_COLUMNS = ("segment", "system", "annotator")
RESERVED_COLUMNS = (
    *KEY_COLUMNS,
    *("item", "origin", "purpose", "revision", "standing"),
    *("document", "source", "translation", "reference", "comment", "unclear", "seconds", "time"),
)


class StrictModel(BaseModel):
    """A record that a user writes in TOML: unknown keys and values of another type are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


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
    """``flaw``: 1 = not flawed. ``yesno``: 1 = yes. ``scale``: whole numbers. ``choice``: named options."""

    id: str = Field(pattern=r"^\w[\w-]*$", max_length=64)
    type: QuestionType
    min: int = 1
    max: int = 5
    labels: list[str] = Field(default_factory=list)
    options: list[str] = Field(default_factory=list)
    for_target: dict[str, Wording] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.id.casefold() in RESERVED_COLUMNS:
            raise ValueError(f'the id "{self.id}" names a column of the judgments table; choose another')
        if self.type == "scale" and not 0 < self.max - self.min < MAX_ANSWERS:
            raise ValueError(f"a scale needs min below max, and at most {MAX_ANSWERS} steps")
        if self.labels and (self.type != "scale" or len(self.labels) != len(self.values)):
            raise ValueError("labels belong to a scale, one for each step from min to max")
        if self.type == "choice":
            distinct = {option.strip().casefold() for option in self.options} - {""}
            if not 2 <= len(distinct) == len(self.options) <= MAX_ANSWERS:
                raise ValueError(f"a choice needs 2 to {MAX_ANSWERS} different options")
        elif self.options:
            raise ValueError('options belong to a question of type "choice"')
        return self

    @property
    def values(self) -> tuple[Answer, ...]:
        """Every valid answer, in order."""
        if self.type == "choice":
            return tuple(self.options)
        return tuple(range(self.min, self.max + 1)) if self.type == "scale" else (0, 1)

    @property
    def bounds(self) -> tuple[int, int] | None:
        """The answers that score 0 and 100. A choice has no score."""
        if self.type == "choice":
            return None
        return (self.min, self.max) if self.type == "scale" else (0, 1)

    def number(self, answer: Answer) -> int:
        """An answer as arrays hold it: itself, or for a choice the option's position."""
        return self.options.index(answer) if isinstance(answer, str) else answer

    def answer(self, number: float) -> Answer:
        """The inverse of `number`."""
        return self.options[int(number)] if self.type == "choice" else int(number)

    def describe_values(self) -> str:
        if self.type == "flaw":
            return "1 (not flawed) or 0 (flawed)"
        if self.type == "yesno":
            return "1 (yes) or 0 (no)"
        if self.type == "scale":
            return f"a whole number from {self.min} to {self.max}"
        return f"one of {listed(self.options)}"


class Protocol(StrictModel):
    """A list of questions. `mteval.protocols.scoring` turns their answers into a score."""

    name: str = Field(min_length=1)
    title: str = ""
    instructions: str = ""
    questions: list[Question] = Field(min_length=1, max_length=MAX_QUESTIONS)

    @model_validator(mode="after")
    def _check(self) -> Self:
        ids = [question.id.casefold() for question in self.questions]
        if repeated := sorted({name for name in ids if ids.count(name) > 1}):
            raise ValueError(f"two questions have the id {listed(repeated)}; give each its own")
        return self

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(question.id for question in self.questions)

    def for_target(self, language: str) -> Self:
        """The protocol as the annotators of one target language read it."""
        questions = []
        for question in self.questions:
            wordings = {primary_language(tag): wording for tag, wording in question.for_target.items()}
            wording = wordings.get(primary_language(language))
            changes = {name: getattr(wording, name) for name in wording.model_fields_set} if wording else {}
            questions.append(question.model_copy(update={**changes, "for_target": {}}))
        return self.model_copy(update={"questions": questions})

    def check_answers(self, given: Mapping[str, object]) -> Answers:
        """Return ``given`` in the protocol's order, if it answers every question and nothing else."""
        answers: Answers = {}
        for question in self.questions:
            if question.id not in given:
                continue
            value, values = given[question.id], question.values
            # true could mean "flawed" or 1, which are opposites.
            if value not in values or (isinstance(value, bool) and question.type != "yesno"):
                raise InputError(f'The answer to "{question.id}" must be {question.describe_values()}.')
            answers[question.id] = values[values.index(value)]
        if len(answers) < len(given):
            unknown = next(name for name in given if name not in answers)
            raise InputError(f'There is no question "{unknown[:64]}". {suggest(unknown[:64], self.ids)}')
        if len(answers) < len(self.questions):
            missing = listed(name for name in self.ids if name not in answers)
            raise InputError(f"Every question needs an answer. Missing: {missing}.")
        return answers
