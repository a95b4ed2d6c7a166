"""A figure with its interval."""

from dataclasses import dataclass

ONE_SEGMENT = "An interval needs at least two segments."


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. Where either is undefined it is None, and ``reason`` says why."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None

    @classmethod
    def undefined(cls, reason: str) -> "Estimate":
        return cls(None, reason=reason)

    @classmethod
    def within(cls, value: float, low: float, high: float) -> "Estimate":
        """The interval is widened where needed to contain its own value."""
        return cls(float(value), float(min(low, value)), float(max(high, value)))

    def to_json(self) -> dict[str, float | str | None]:
        reason = {"reason": self.reason} if self.reason else {}
        return {"value": self.value, "low": self.low, "high": self.high, **reason}
