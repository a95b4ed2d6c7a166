"""The ``[quality]``, ``[training]`` and ``[crowd]`` sections of a campaign file."""

from typing import Annotated, Literal, Self
from urllib.parse import quote

from pydantic import Field, model_validator

from mteval.protocols.strict import StrictModel

BUILTIN = "builtin"
MAX_CHECK_SHARE = 0.8
Ending = Literal["completed", "screened_out", "no_work"]
Damage = Literal["dropped", "added", "swapped", "misspelled"]
_Share = Annotated[float, Field(ge=0, le=MAX_CHECK_SHARE)]
_Code = Annotated[str, Field(min_length=1, max_length=100)]
_PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"


class Quality(StrictModel):
    known_answers: str | None = None
    #: The shares of a batch that are known answers, repeats and planted flaws.
    check_rate: _Share = 0.1
    repeat_rate: _Share = 0
    planted_rate: _Share = 0
    #: The question that each kind of planted flaw should fail. Empty: as in GAE.
    planted: dict[Damage, str] = Field(default_factory=dict)
    stop_flagged: bool = False

    @model_validator(mode="after")
    def _check(self) -> Self:
        if round(self.check_rate + self.repeat_rate + self.planted_rate, 9) > MAX_CHECK_SHARE:
            raise ValueError(
                f"check_rate, repeat_rate and planted_rate may add up to {MAX_CHECK_SHARE} at most"
            )
        return self


class Training(StrictModel):
    """``practice`` and ``qualification`` each name a file, or are ``builtin``."""

    practice: str | None = None
    qualification: str | None = None
    pass_mark: float = Field(default=0.7, gt=0, le=1)
    attempts: int = Field(default=2, ge=1, le=100)

    @property
    def wanted(self) -> bool:
        return bool(self.practice or self.qualification)


class Crowd(StrictModel):
    consent: str = Field(default="", max_length=50_000)
    platform: Literal["prolific"] | None = None
    id_parameter: str | None = Field(default=None, pattern=r"^[A-Za-z][\w-]*$", max_length=64)
    completion_code: _Code | None = None
    screened_out_code: _Code | None = None
    no_work_code: _Code | None = None
    #: Where people go when they finish. ``{code}`` stands for their code.
    return_url: str | None = Field(default=None, pattern=r"^https?://\S+$", max_length=2_000)

    @model_validator(mode="after")
    def _check(self) -> Self:
        codes = [code for code in (self.completion_code, self.screened_out_code, self.no_work_code) if code]
        if not self.completion_code and (self.platform or self.return_url or codes):
            raise ValueError("completion_code is missing, so nobody could show that they finished")
        if len(set(codes)) < len(codes):
            raise ValueError("each code must differ from the others, or the platform cannot tell them apart")
        return self

    @property
    def parameter(self) -> str | None:
        """The parameter of the open link that holds a person's id on the platform."""
        return self.id_parameter or ("PROLIFIC_PID" if self.platform else None)

    def code(self, ending: Ending) -> str | None:
        codes = {"screened_out": self.screened_out_code, "no_work": self.no_work_code}
        return codes.get(ending, self.completion_code)

    def url(self, ending: Ending) -> str | None:
        template, code = self.return_url or (_PROLIFIC_RETURN if self.platform else None), self.code(ending)
        return template.replace("{code}", quote(code, safe="")) if template and code else None
