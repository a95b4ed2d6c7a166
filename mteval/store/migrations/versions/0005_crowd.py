"""What a campaign with a crowd keeps."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "open_link",
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("max_people", sa.Integer(), nullable=False),
        sa.Column("max_batches", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], name=op.f("fk_open_link_campaign_id")),
        sa.PrimaryKeyConstraint("campaign_id", name=op.f("pk_open_link")),
        sa.UniqueConstraint("hash", name=op.f("uq_open_link_hash")),
    )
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
    op.create_table(
        "known_answer",
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("answers", sa.String(), nullable=False),
        sa.Column("flawed", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.String(), nullable=True),
        sa.CheckConstraint(
            "kind IN ('file', 'ruling', 'planted', 'practice', 'qualification')",
            name=op.f("ck_known_answer_kind"),
        ),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], name=op.f("fk_known_answer_campaign_id")),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name=op.f("fk_known_answer_item_id")),
        sa.PrimaryKeyConstraint("item_id", name=op.f("pk_known_answer")),
    )
    op.create_index(op.f("ix_known_answer_campaign_id"), "known_answer", ["campaign_id"], unique=False)
