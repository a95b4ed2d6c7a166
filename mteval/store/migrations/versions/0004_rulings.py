"""Adjudicators' rulings."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "hearing",
        sa.Column("adjudicator_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("postponed", sa.Boolean(), nullable=False),
        sa.Column("changed_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["adjudicator_id"], ["annotator.id"], name=op.f("fk_hearing_adjudicator_id")),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name=op.f("fk_hearing_item_id")),
        sa.PrimaryKeyConstraint("adjudicator_id", "item_id", name=op.f("pk_hearing")),
    )
    op.create_table(
        "sighting",
        sa.Column("annotator_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["annotator_id"], ["annotator.id"], name=op.f("fk_sighting_annotator_id")),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name=op.f("fk_sighting_item_id")),
        sa.PrimaryKeyConstraint("annotator_id", "item_id", name=op.f("pk_sighting")),
    )
    op.create_table(
        "ruling",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("question", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("latest", sa.Boolean(), nullable=False),
        sa.Column("answer", sa.Integer(), nullable=True),
        sa.Column("votes", sa.String(), nullable=False),
        sa.Column("author_id", sa.Integer(), nullable=False),
        sa.Column("reason", sa.String(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["annotator.id"], name=op.f("fk_ruling_author_id")),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], name=op.f("fk_ruling_campaign_id")),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name=op.f("fk_ruling_item_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ruling")),
        sa.UniqueConstraint(
            "item_id", "question", "revision", name=op.f("uq_ruling_item_id_question_revision")
        ),
    )
    op.create_index(
        "ix_ruling_latest",
        "ruling",
        ["campaign_id", "item_id", "question"],
        unique=True,
        sqlite_where=sa.text("latest = true"),
        postgresql_where=sa.text("latest = true"),
    )
