"""Agreement on each question and on the sentence score."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mteval.protocols.model import Question, QuestionType
from mteval.protocols.scoring import sentence_scores
from mteval.stats.agreement.coefficients import Coefficients, coefficients
from mteval.stats.agreement.labels import Floats, Labels, Level

if TYPE_CHECKING:
    # Labels from a file need no database, and its libraries are slow to load.
    from mteval.campaigns.votes import Votes

LEVELS: dict[QuestionType, Level] = {
    "flaw": "nominal",
    "yesno": "nominal",
    "scale": "ordinal",
    "choice": "nominal",
}
#: "Flawed" and "no".
FLAWED = 0


@dataclass(frozen=True)
class QuestionAgreement:
    id: str
    label: str
    coefficients: Coefficients


@dataclass(frozen=True)
class Agreement:
    #: Never pooled: questions with different flaw rates would make random annotators seem to agree.
    questions: tuple[QuestionAgreement, ...]
    #: None where no question has a score.
    sentence_score: QuestionAgreement | None
    judgments: int
    annotators: int
    #: How many of the judgments are simulated.
    simulated: int
    #: The tie-breaks and automatic answers, which are not independent.
    left_out: int
    seed: int


def measure_agreement(votes: "Votes", *, seed: int) -> Agreement:
    """Agreement among the independent judgments of ``votes``."""
    used = votes.independent()
    questions = tuple(
        _question_agreement(used, question, answers, seed)
        for question, answers in zip(used.protocol.questions, used.answers.T, strict=True)
    )
    score = None
    if any(question.bounds for question in used.protocol.questions):
        labels = _labels(used, sentence_scores(used.protocol, used.answers))
        score = QuestionAgreement("score", "Sentence score", coefficients(labels, "interval", seed=seed))
    return Agreement(
        questions=questions,
        sentence_score=score,
        judgments=len(used.item),
        annotators=len(np.unique(used.annotator)),
        simulated=int(used.simulated.sum()),
        left_out=len(votes.item) - len(used.item),
        seed=seed,
    )


def _question_agreement(votes: "Votes", question: Question, answers: Floats, seed: int) -> QuestionAgreement:
    marked = FLAWED if question.type in ("flaw", "yesno") else None
    figures = coefficients(_labels(votes, answers), LEVELS[question.type], seed=seed, marked=marked)
    return QuestionAgreement(question.id, question.id, figures)


def _labels(votes: "Votes", values: Floats) -> Labels:
    return Labels.answered(votes.item_segment[votes.item], votes.item, votes.annotator, values)
