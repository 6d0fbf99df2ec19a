"""Adds regrades, drafts, scores set by hand and sessions, and moves students' own keys from their jobs to a table."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_COLUMNS: dict[str, list[sa.Column[Any]]] = {
    "keys": [sa.Column("parent", sa.String(32))],
    "assignments": [
        sa.Column("archived", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("workbench", sa.Boolean, nullable=False, server_default=sa.true()),
        sa.Column("opens_at", sa.Double),
        sa.Column("mended_at", sa.Double),
        sa.Column("revision", sa.String(32)),
        sa.Column("origin", sa.String(32)),
        sa.Column("author", sa.String(40)),
    ],
    "contexts": [sa.Column("platform", sa.String(32)), sa.Column("members_url", sa.Text)],
    "scores": [sa.Column("sent_maximum", sa.Double)],
}
_TABLES: dict[str, list[sa.Column[Any]]] = {
    "overrides": [
        sa.Column("score", sa.Double, nullable=False),
        sa.Column("max_score", sa.Double, nullable=False),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("set_at", sa.Double, nullable=False),
    ],
    "drafts": [sa.Column("answers", sa.Text, nullable=False), sa.Column("saved_at", sa.Double, nullable=False)],
    "student_keys": [sa.Column("revision", sa.String(32), primary_key=True), sa.Column("key", sa.Text, nullable=False)],
    "regrades": [
        sa.Column("submission", sa.String(32), primary_key=True),
        sa.Column("revision", sa.String(32), primary_key=True),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("applied_at", sa.Double),
    ],
}
_DRAWN = "FROM jobs WHERE analysis = 'variant' AND status = 'succeeded'"


def upgrade() -> None:
    for table, columns in _COLUMNS.items():
        for column in columns:
            op.add_column(table, column)
    for table, columns in _TABLES.items():
        assignment = sa.Column("assignment", sa.String(32), primary_key=True)
        op.create_table(table, assignment, sa.Column("owner", sa.String(40), primary_key=True), *columns)
    op.execute("UPDATE assignments SET revision = id, origin = id")
    op.execute(f"INSERT INTO student_keys SELECT fingerprint, substr(owner, 2), fingerprint, result {_DRAWN}")
    op.execute(f"DELETE {_DRAWN}")
    connection = op.get_bind()
    for assignment_id in connection.scalars(sa.text("SELECT id FROM assignments JOIN jobs USING (id)")).all():
        this = {"id": assignment_id}
        job = connection.execute(sa.text("SELECT request, result FROM jobs WHERE id = :id"), this).one()
        points = round(sum(asked["points"] for asked in json.loads(job.result)["questions"]), 6) if job.result else None
        known = this | {"author": json.loads(job.request)["author"], "points": points}
        connection.execute(sa.text("UPDATE assignments SET author = :author WHERE id = :id"), known)
        connection.execute(sa.text("UPDATE scores SET sent_maximum = :points WHERE assignment = :id"), known)
