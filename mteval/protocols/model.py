"""A protocol: the questions that are asked, and how their answers become a score."""

import difflib
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Self

import numpy as np
from babel import localedata
from pydantic import AfterValidator, BeforeValidator, Field, SerializeAsAny, ValidationInfo, model_validator

from mteval.errors import InputError, listed, suggest
from mteval.locales import is_page_text, translated
from mteval.protocols.languages import primary_language
from mteval.protocols.question_types import make_question
from mteval.protocols.question_types.base import Answer, Answers, Floats, ItemText, Question
from mteval.protocols.strict import AS_WRITTEN, StrictModel

__all__ = ["Answer", "Answers", "ItemText", "Protocol", "Question"]

MAX_QUESTIONS = 50

AnyQuestion = Annotated[SerializeAsAny[Question], BeforeValidator(make_question)]


def _known_language(tag: str) -> str:
    if not (tag.isalpha() and tag.islower() and localedata.exists(tag)):
        raise ValueError('this should be a language without its region, such as "ko" or "pt"')
    return tag


class Protocol(StrictModel):
    """A list of questions. `sentence_scores` turns their answers into a score."""

    name: str = Field(min_length=1)
    title: str = ""
    instructions: str = ""
    #: The id of the question that is the score, or those whose mean is.
    score: str | list[str] | None = None
    #: Its authors hold that annotators do not differ, so the report says whether that holds.
    claims_objectivity: bool = False
    #: What a reader of its figures must know. It stands among the report's warnings, and in its methods.
    caveat: str = ""
    questions: list[AnyQuestion] = Field(min_length=1, max_length=MAX_QUESTIONS)
    #: By language, the translation of each of its texts. These go before the catalogue's.
    in_language: dict[Annotated[str, AfterValidator(_known_language)], dict[str, str]] = Field(
        default_factory=dict
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        ids = [question.id.casefold() for question in self.questions]
        if repeated := sorted({name for name in ids if ids.count(name) > 1}):
            raise ValueError(f"two questions have the id {listed(repeated)}; give each its own")
        scored = [question.id for question in self.questions if question.scored]
        if wrong := [name for name in self._named if name not in scored]:
            raise ValueError(
                f'score names "{wrong[0]}", which is no scored question. {suggest(wrong[0], scored)}'
            )
        if self.scoring[1:] and any(self.questions[at].translations > 1 for at in self.scoring):
            raise ValueError(
                "a preference cannot be averaged with other questions; name it alone as the score"
            )
        return self

    @model_validator(mode="after")
    def _check_translations(self, info: ValidationInfo) -> Self:
        """Only in a file. A stored protocol keeps the translations of texts that have been replaced."""
        if info.context != AS_WRITTEN or not self.in_language:
            return self
        texts = self.texts()
        for language, own in self.in_language.items():
            for key in (key for key in own if key not in texts and not is_page_text(key)):
                nearest = difflib.get_close_matches(key, texts, n=1)
                advice = f'Did you mean "{nearest[0]}"?' if nearest else "Copy it as it stands in the file."
                raise ValueError(
                    f'in_language.{language} translates "{key[:200]}", which is no text of the protocol. '
                    + advice
                )
        return self

    def texts(self) -> list[str]:
        """Each text that annotators can read in another language, whatever the target language."""
        targets = dict.fromkeys(tag for question in self.questions for tag in question.for_target)
        questions = (each for one in (self, *map(self.for_target, targets)) for each in one.questions)
        texts = [self.title, self.instructions, *(text for each in questions for text in each.texts())]
        return [*filter(None, dict.fromkeys(texts))]

    @property
    def _named(self) -> list[str]:
        return [self.score] if isinstance(self.score, str) else self.score or []

    @property
    def scoring(self) -> list[int]:
        """The positions of the questions whose mean is the score. Empty if the protocol gives none.

        Unless ``score`` says otherwise, a preference is the score only where no other question has one.
        """
        if self.score is not None:
            return [*map(self.ids.index, self._named)]
        scored = [at for at, each in enumerate(self.questions) if each.scored and each.translations == 1]
        if len(scored) > 1:
            return [at for at in scored if self.questions[at].out_of_100]
        return scored or self.pair_questions[:1]

    @property
    def pair_questions(self) -> list[int]:
        """The positions of the questions about two translations."""
        return [at for at, question in enumerate(self.questions) if question.translations == 2]

    @property
    def scores_pairs(self) -> bool:
        """Whether systems are ranked by people's choices between two translations."""
        return any(at in self.pair_questions for at in self.scoring)

    def sentence_scores(self, numbers: Floats) -> Floats:
        """From ``numbers`` (..., questions), the mean score of the scoring questions. NaN without any."""
        total, answered = np.zeros((2, *numbers.shape[:-1]))
        for at in self.scoring:
            scores = self.questions[at].scores(numbers[..., at])
            known = ~np.isnan(scores)
            total, answered = total + np.where(known, scores, 0), answered + known
        means: Floats = total / np.where(answered, answered, np.nan)
        return means

    def question_scores(self, numbers: Floats) -> Floats:
        """The scores of ``numbers`` (..., questions). NaN for no answer, and for a question with no score."""
        return np.stack([each.scores(numbers[..., at]) for at, each in enumerate(self.questions)], axis=-1)

    @property
    def out_of_100(self) -> bool:
        """Otherwise the score is in its one question's own unit."""
        return all(self.questions[at].out_of_100 for at in self.scoring)

    @property
    def score_range(self) -> tuple[float, float]:
        return (0, 100) if self.out_of_100 else self.questions[self.scoring[0]].score_range

    @property
    def free_texts(self) -> list[str]:
        """The ids of the questions that take any words, and enter no figure. They may name someone."""
        return [question.id for question in self.questions if question.written_out and not question.scored]

    @property
    def compares(self) -> bool:
        """Whether any question is about two translations."""
        return bool(self.pair_questions)

    def about(self, translations: int) -> list[Question]:
        """The questions that an item with one translation is asked, or an item with two."""
        return [question for question in self.questions if question.translations == translations]

    def asked_of(self, other: str | None) -> list[Question]:
        """The questions for an item whose second translation is ``other``."""
        return self.about(1 if other is None else 2)

    def mirrored(self, answers: Answers) -> Answers:
        """What says the same when a pair's two translations change places."""
        return {each.id: each.mirrored(answers[each.id]) for each in self.questions if each.id in answers}

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(question.id for question in self.questions)

    @property
    def titles(self) -> dict[str, str]:
        """By id, what annotators are shown. Questions that read alike are told apart by their ids."""
        uses = Counter(question.text for question in self.questions)
        return {
            each.id: each.text if uses[each.text] == 1 else f"{each.text} ({each.id})"
            for each in self.questions
        }

    def for_target(self, language: str) -> Self:
        """The protocol as the annotators of one target language read it."""
        questions = []
        for question in self.questions:
            wordings = {primary_language(tag): wording for tag, wording in question.for_target.items()}
            wording = wordings.get(primary_language(language))
            changes = {name: getattr(wording, name) for name in wording.model_fields_set} if wording else {}
            questions.append(question.model_copy(update={**changes, "for_target": {}}).in_target(language))
        return self.model_copy(update={"questions": questions})

    def on(self, translation: str) -> Self:
        """With each question `Question.on` one translation."""
        return self.model_copy(update={"questions": [each.on(translation) for each in self.questions]})

    def as_read(self) -> Self:
        """For showing, in the language in use. Answers keep their values, so ids and options stay."""
        questions = [question.reworded(translated) for question in self.questions]
        texts = {"title": translated(self.title), "instructions": translated(self.instructions)}
        return self.model_copy(update={**texts, "questions": questions})

    def check_answers(self, given: Mapping[str, object], text: ItemText | None = None) -> Answers:
        """Return ``given`` in the protocol's order, if it answers the item's questions and nothing else.

        Without the item's ``text``, the answers themselves say whether it is a pair.
        """
        is_pair = text.other is not None if text else any(each.id in given for each in self.about(2))
        asked, answers = self.about(1 + is_pair), Answers()
        ids = [question.id for question in asked]
        if not asked:
            raise InputError("No question is asked about this item. Load the page again.")
        for question in asked:
            if question.id not in given:
                continue
            fault, answer = question.fault(given[question.id], text), question.checked(given[question.id])
            if fault or answer is None:
                raise InputError(fault)
            if rule := question.broken_rule(answer):
                raise InputError(rule)
            answers[question.id] = answer
        if len(answers) < len(given):
            unknown = next(name for name in given if name not in answers)
            raise InputError(f'There is no question "{unknown[:64]}". {suggest(unknown[:64], ids)}')
        if len(answers) < len(asked):
            missing = listed(name for name in ids if name not in answers)
            raise InputError(f"Every question needs an answer. Missing: {missing}.")
        return answers
