"""What a test suite's campaign keeps besides its segments."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
