"""Campaigns, their texts, people and judgments."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "campaign",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("protocol", sa.String(), nullable=False),
        sa.Column("settings", sa.String(), nullable=False),
        sa.Column("salt", sa.String(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.CheckConstraint("state IN ('open', 'paused', 'closed')", name=op.f("ck_campaign_state")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_campaign")),
        sa.UniqueConstraint("name", name=op.f("uq_campaign_name")),
    )
    op.create_table(
        "annotator",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=False),
        sa.Column("batch_items", sa.Integer(), nullable=False),
        sa.Column("lease_ends", sa.Double(), nullable=True),
        sa.Column("judged", sa.Integer(), nullable=False),
        sa.Column("cursor", sa.Integer(), nullable=False),
        sa.Column("excluded_at", sa.Double(), nullable=True),
        sa.Column("excluded_reason", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], name=op.f("fk_annotator_campaign_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_annotator")),
        sa.UniqueConstraint("campaign_id", "name", name=op.f("uq_annotator_campaign_id_name")),
    )
    op.create_index(
        "ix_annotator_lease",
        "annotator",
        ["campaign_id", "lease_ends"],
        unique=False,
        sqlite_where=sa.text("lease_ends IS NOT NULL"),
        postgresql_where=sa.text("lease_ends IS NOT NULL"),
    )
    op.create_table(
        "segment",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=True),
        sa.Column("turn", sa.Integer(), nullable=True),
        sa.Column("document", sa.String(), nullable=True),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("references", sa.JSON(), nullable=False),
        sa.Column("question", sa.String(), nullable=True),
        sa.Column("phenomenon", sa.String(), nullable=True),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], name=op.f("fk_segment_campaign_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_segment")),
        sa.UniqueConstraint("campaign_id", "key", name=op.f("uq_segment_campaign_id_key")),
    )
    op.create_index(
        op.f("ix_segment_campaign_id_position"), "segment", ["campaign_id", "position"], unique=False
    )
    op.create_table(
        "system",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], name=op.f("fk_system_campaign_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_system")),
        sa.UniqueConstraint("campaign_id", "name", name=op.f("uq_system_campaign_id_name")),
    )
    op.create_table(
        "item",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("segment_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("translation", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("target", sa.Integer(), nullable=False),
        sa.Column("extra", sa.Integer(), nullable=False),
        sa.Column("free", sa.Integer(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.CheckConstraint("kind IN ('output', 'retired', 'check', 'training')", name=op.f("ck_item_kind")),
        sa.CheckConstraint("free >= 0 AND free <= target + extra", name=op.f("ck_item_free")),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], name=op.f("fk_item_campaign_id")),
        sa.ForeignKeyConstraint(["segment_id"], ["segment.id"], name=op.f("fk_item_segment_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_item")),
    )
    op.create_index(op.f("ix_item_campaign_id"), "item", ["campaign_id"], unique=False)
    op.create_index(
        "ix_item_free",
        "item",
        ["campaign_id", "turn", "id"],
        unique=False,
        sqlite_where=sa.text("free > 0"),
        postgresql_where=sa.text("free > 0"),
    )
    op.create_index(op.f("ix_item_segment_id"), "item", ["segment_id"], unique=False)
    op.create_table(
        "token",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("annotator_id", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("revoked_at", sa.Double(), nullable=True),
        sa.CheckConstraint("(role = 'researcher') = (annotator_id IS NULL)", name=op.f("ck_token_holder")),
        sa.CheckConstraint("role IN ('annotator', 'adjudicator', 'researcher')", name=op.f("ck_token_role")),
        sa.ForeignKeyConstraint(["annotator_id"], ["annotator.id"], name=op.f("fk_token_annotator_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_token")),
        sa.UniqueConstraint("hash", name=op.f("uq_token_hash")),
    )
    op.create_index(op.f("ix_token_annotator_id"), "token", ["annotator_id"], unique=False)
    op.create_table(
        "judgment",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("annotator_id", sa.Integer(), nullable=False),
        sa.Column("showing", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("answers", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("purpose", sa.String(), nullable=False),
        sa.Column("standing", sa.String(), nullable=False),
        sa.Column("comment", sa.String(), nullable=True),
        sa.Column("unclear", sa.Boolean(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("request_id", sa.String(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.CheckConstraint(
            "(showing = 0) = (purpose IN ('real', 'extra'))", name=op.f("ck_judgment_showing")
        ),
        sa.CheckConstraint(
            "origin IN ('person', 'import', 'automatic', 'simulated')", name=op.f("ck_judgment_origin")
        ),
        sa.CheckConstraint(
            "purpose IN ('real', 'extra', 'check', 'repeat', 'training')", name=op.f("ck_judgment_purpose")
        ),
        sa.CheckConstraint(
            "standing IN ('counted', 'surplus', 'excluded', 'replaced')", name=op.f("ck_judgment_standing")
        ),
        sa.ForeignKeyConstraint(["annotator_id"], ["annotator.id"], name=op.f("fk_judgment_annotator_id")),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name=op.f("fk_judgment_item_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_judgment")),
        sa.UniqueConstraint(
            "item_id",
            "annotator_id",
            "showing",
            "revision",
            name=op.f("uq_judgment_item_id_annotator_id_showing_revision"),
        ),
    )
    op.create_index(
        "ix_judgment_latest",
        "judgment",
        ["annotator_id", "item_id", "showing"],
        unique=True,
        sqlite_where=sa.text("standing <> 'replaced'"),
        postgresql_where=sa.text("standing <> 'replaced'"),
    )
    op.create_table(
        "output",
        sa.Column("system_id", sa.Integer(), nullable=False),
        sa.Column("segment_id", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name=op.f("fk_output_item_id")),
        sa.ForeignKeyConstraint(["segment_id"], ["segment.id"], name=op.f("fk_output_segment_id")),
        sa.ForeignKeyConstraint(["system_id"], ["system.id"], name=op.f("fk_output_system_id")),
        sa.PrimaryKeyConstraint("system_id", "segment_id", name=op.f("pk_output")),
    )
    op.create_index(op.f("ix_output_item_id"), "output", ["item_id"], unique=False)
    op.create_table(
        "place",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), nullable=False),
        sa.Column("annotator_id", sa.Integer(), nullable=False),
        sa.Column("showing", sa.Integer(), nullable=False),
        sa.Column("purpose", sa.String(), nullable=False),
        sa.Column("handle", sa.String(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("skip_reason", sa.String(), nullable=True),
        sa.Column("changed_at", sa.Double(), nullable=False),
        sa.CheckConstraint("(showing = 0) = (purpose IN ('real', 'extra'))", name=op.f("ck_place_showing")),
        sa.CheckConstraint(
            "purpose IN ('real', 'extra', 'check', 'repeat', 'training')", name=op.f("ck_place_purpose")
        ),
        sa.CheckConstraint(
            "state IN ('leased', 'judged', 'skipped', 'expired')", name=op.f("ck_place_state")
        ),
        sa.ForeignKeyConstraint(["annotator_id"], ["annotator.id"], name=op.f("fk_place_annotator_id")),
        sa.ForeignKeyConstraint(["item_id"], ["item.id"], name=op.f("fk_place_item_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_place")),
        sa.UniqueConstraint("annotator_id", "handle", name=op.f("uq_place_annotator_id_handle")),
        sa.UniqueConstraint(
            "item_id", "annotator_id", "showing", name=op.f("uq_place_item_id_annotator_id_showing")
        ),
    )
    op.create_index(
        op.f("ix_place_annotator_id_batch_position"),
        "place",
        ["annotator_id", "batch", "position"],
        unique=False,
    )
    op.create_index(
        "ix_place_leased",
        "place",
        ["annotator_id", "position"],
        unique=False,
        sqlite_where=sa.text("state = 'leased'"),
        postgresql_where=sa.text("state = 'leased'"),
    )
    op.create_index(
        "ix_place_skipped",
        "place",
        ["item_id"],
        unique=False,
        sqlite_where=sa.text("state = 'skipped'"),
        postgresql_where=sa.text("state = 'skipped'"),
    )
