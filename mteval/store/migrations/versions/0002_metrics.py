"""Automatic metrics' scores."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "metric",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("lower_is_better", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], name=op.f("fk_metric_campaign_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_metric")),
        sa.UniqueConstraint("campaign_id", "name", name=op.f("uq_metric_campaign_id_name")),
    )
    op.create_table(
        "metric_score",
        sa.Column("metric_id", sa.Integer(), nullable=False),
        sa.Column("system_id", sa.Integer(), nullable=False),
        sa.Column("segment_id", sa.Integer(), nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["metric_id"], ["metric.id"], name=op.f("fk_metric_score_metric_id")),
        sa.ForeignKeyConstraint(["segment_id"], ["segment.id"], name=op.f("fk_metric_score_segment_id")),
        sa.ForeignKeyConstraint(["system_id"], ["system.id"], name=op.f("fk_metric_score_system_id")),
        sa.PrimaryKeyConstraint("metric_id", "system_id", "segment_id", name=op.f("pk_metric_score")),
    )
    op.create_table(
        "metric_system_score",
        sa.Column("metric_id", sa.Integer(), nullable=False),
        sa.Column("system_id", sa.Integer(), nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["metric_id"], ["metric.id"], name=op.f("fk_metric_system_score_metric_id")),
        sa.ForeignKeyConstraint(["system_id"], ["system.id"], name=op.f("fk_metric_system_score_system_id")),
        sa.PrimaryKeyConstraint("metric_id", "system_id", name=op.f("pk_metric_system_score")),
    )
    op.create_table(
        "metric_statistics",
        sa.Column("system_id", sa.Integer(), nullable=False),
        sa.Column("metric", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("packed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["system_id"], ["system.id"], name=op.f("fk_metric_statistics_system_id")),
        sa.PrimaryKeyConstraint("system_id", "metric", name=op.f("pk_metric_statistics")),
    )
