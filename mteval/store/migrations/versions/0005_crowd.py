"""What a campaign with a crowd keeps."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "member",
        sa.Column("annotator_id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("joined", sa.Boolean(), nullable=False),
        sa.Column("platform_id", sa.String(), nullable=True),
        sa.Column("study_id", sa.String(), nullable=True),
        sa.Column("session_id", sa.String(), nullable=True),
        sa.Column("consented_at", sa.Double(), nullable=True),
        sa.Column("stage", sa.String(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("max_batches", sa.Integer(), nullable=True),
        sa.Column("batches", sa.Integer(), nullable=False),
        sa.Column("counted_to", sa.Integer(), nullable=False),
        sa.Column("ending", sa.String(), nullable=True),
        sa.CheckConstraint(
            "ending IN ('completed', 'screened_out', 'no_work')", name=op.f("ck_member_ending")
        ),
        sa.CheckConstraint("stage IN ('practice', 'qualification', 'work')", name=op.f("ck_member_stage")),
        sa.ForeignKeyConstraint(["annotator_id"], ["annotator.id"], name=op.f("fk_member_annotator_id")),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], name=op.f("fk_member_campaign_id")),
        sa.PrimaryKeyConstraint("annotator_id", name=op.f("pk_member")),
        sa.UniqueConstraint("campaign_id", "platform_id", name=op.f("uq_member_campaign_id_platform_id")),
    )
