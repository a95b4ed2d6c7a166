"""The base of every record that a user writes in TOML."""

from pydantic import BaseModel, ConfigDict

#: The validation context of a record that comes from a user's file, and not from the database.
AS_WRITTEN = "as written"


class StrictModel(BaseModel):
    """Unknown keys and values of another type are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)
