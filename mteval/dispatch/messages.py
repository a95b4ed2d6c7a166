"""What passes between an annotator and the server. Nothing here names a system or marks a check."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SerializationInfo, field_serializer

from mteval.campaigns.settings import Ending
from mteval.data.background import MAX_QUESTIONS as MAX_BACKGROUND
from mteval.data.background import BackgroundQuestion
from mteval.formats.suites.entries import EntryDetails
from mteval.protocols.model import MAX_QUESTIONS, Answers

#: DFKI's suite lists dozens of translations for some sentences.
_SHOWN_TRANSLATIONS = 3


class SuiteNotes(BaseModel):
    yes_examples: list[str] = Field(description="(a/b) is a or b, and [c] is optional.")
    no_examples: list[str]
    similar: list[str]
    explanation: str

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        details = EntryDetails.model_validate(stored)
        return cls(
            yes_examples=[*details.yes_examples, *details.yes_translations[:_SHOWN_TRANSLATIONS]],
            no_examples=[*details.no_examples, *details.no_translations[:_SHOWN_TRANSLATIONS]],
            similar=list(details.similar),
            explanation=details.explanation,
        )


MAX_COMMENT_CHARACTERS = 2_000
# PostgreSQL cannot store NUL.
_Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Identifier = Annotated[_Text, Field(min_length=1, max_length=100)]
Comment = Annotated[_Text, Field(max_length=MAX_COMMENT_CHARACTERS)]
Stage = Literal["practice", "qualification", "work"]
#: The lease ran out, or the researcher removed the items' texts, or released the batch in some other way.
EarlyEnd = Literal["pause", "removed", "released"]
#: The campaign is closed, the text has left it, the item went to someone else, or it needs no more judgments.
Lateness = Literal["closed", "removed", "taken", "unneeded"]


class Message(BaseModel):
    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, json_schema_serialization_defaults_required=True
    )


class Submission(Message):
    item: Identifier
    answers: dict[str, Any] = Field(max_length=MAX_QUESTIONS)
    comment: Comment | None = None
    seconds: float | None = Field(default=None, ge=0, le=1e9, description="Time spent on the item.")
    unclear: bool = Field(default=False, description="The annotator found the question unclear.")
    request_id: Identifier | None = Field(
        default=None, description="Lets a delayed repeat be told from a correction back to earlier answers."
    )
    wording: Identifier | None = Field(
        default=None,
        description="The page's name for the wording that it showed. Without it, the one in force.",
    )
    language: str | None = Field(
        default=None, pattern=r"^[a-z]{2,3}$", description="The language in which the guidelines were shown."
    )
    prefilled: bool | None = Field(
        default=None,
        strict=True,
        description="Whether the item opened with suggested answers. Without it, whether it would now.",
    )
    replaces: int | None = Field(
        default=None,
        ge=0,
        strict=True,
        description="The revision that the sender saw, 0 for none. If another is stored, the reply is 409.",
    )


class NextRequest(Message):
    new_batch: bool = Field(default=True, description="If false, a finished batch gives batch_done.")


class Skip(Message):
    item: Identifier
    reason: Comment | None = None


class Context(Message):
    """The source sentences on either side, in the same document."""

    before: str | None = None
    after: str | None = None


class ShownTerm(Message):
    source: str
    target: str = Field(description="The wanted translation.")
    note: str
    spans: list[tuple[int, int]] = Field(description="Its starts and ends in the source, in code points.")


class WithContext(Message):
    """What stands beside a source. Each is null where the segment has none."""

    note: str | None = None
    media: str | None = Field(default=None, description="The URL of an image, audio or video file.")
    terms: list[ShownTerm] | None = None

    @field_serializer("media")
    def _media_url(self, name: str | None, info: SerializationInfo) -> str | None:
        """Until it is sent it is the stored name. The serializer's context turns that into a URL."""
        return info.context(name) if name and info.context else name


class ShownItem(WithContext):
    id: str
    source: str
    translation: str
    other: str | None = Field(
        default=None, description='Of a pair: the translation to show second, which "second" then prefers.'
    )
    references: list[str]
    question: str | None
    context: Context = Context()
    suite: SuiteNotes | None = None
    prefill: Answers | None = Field(default=None, description="Suggested answers, for the item to open with.")


class Progress(Message):
    batch: int
    done: int = Field(description="Items of this batch that are behind them.")
    size: int
    judged: int = Field(description="Items that they have judged in all.")


class ItemStep(Message):
    status: Literal["item"] = "item"
    item: ShownItem
    progress: Progress


class TrainingStep(ItemStep):
    stage: Stage
    attempt: int = Field(description="Which attempt at the qualification this is, from 1.")


class Consent(Message):
    """Nothing is handed out until the text is accepted, by POST /consent."""

    status: Literal["consent"] = "consent"
    text: str


class AboutYou(Message):
    """No batch is handed out until the questions are answered or declined, by POST /background."""

    status: Literal["background"] = "background"
    questions: list[BackgroundQuestion]


class BackgroundReply(Message):
    answers: dict[str, str | None] = Field(
        default={},
        max_length=MAX_BACKGROUND,
        description="An option by each question's id. A question that is null or left out is declined.",
    )


class Wait(Message):
    """The rest is on lease to others and may come back, or the campaign is paused."""

    status: Literal["wait"] = "wait"
    retry_after: int
    paused: bool = False
    progress: Progress


class Done(Message):
    status: Literal["done"] = "done"
    progress: Progress
    closed: bool = Field(default=False, description="The campaign is closed.")
    skipped: int = Field(default=0, description="Items that they have skipped, training aside.")
    surplus: int = Field(default=0, description="Their judgments that came too late to count.")


class Finish(Done):
    """The end for good, with the code to take back to a platform."""

    ending: Ending
    code: str | None
    return_url: str | None
    qualified: bool = Field(description="They passed the qualification.")


class BatchDone(Message):
    status: Literal["batch_done"] = "batch_done"
    progress: Progress = Field(description="Fewer are done than its size if it ended early.")
    early_end: EarlyEnd | None = Field(default=None, description="Why it did.")
    stage: Stage | None = Field(default=None, description="Null unless it was a batch of training.")


NextStep = ItemStep | TrainingStep | Consent | AboutYou | Wait | Done | Finish


class Receipt(Message):
    next: NextStep | BatchDone


class JudgmentReceipt(Receipt):
    revision: int = Field(description="The revision that is stored now.")
    surplus: bool = Field(description="It is kept but does not count, since its place was no longer free.")
    late: Lateness | None = Field(default=None, description="Why it is surplus.")


class Feedback(Message):
    answers: Answers = Field(description="The right ones.")
    wrong: list[str] = Field(description="The questions that were answered wrongly.")
    reason: str | None
    model_written: bool


class PracticeReceipt(JudgmentReceipt):
    feedback: Feedback


class PastItem(Message):
    item: ShownItem
    state: Literal["judged", "skipped"]
    answers: Answers | None
    comment: str | None = Field(description="For a skipped item, the reason for the skip.")
    unclear: bool
    revision: int = Field(description="What a correction `replaces`. It is 0 for a skipped item.")


class Stale(Message):
    """The refusal of a judgment that was to replace another revision than the stored one."""

    error: str
    stored: PastItem | None = Field(default=None, description="Absent from a refusal for another cause.")


class PastItems(Message):
    items: list[PastItem]
