"""The tables of courses, assignments and LMSs. An assignment or a submission has the id of the job that works on it.

A `revision` names one state of an assignment's questions. A key with a `parent` is a session of that key. Copies of an
assignment in later courses share its `origin`.
"""

from typing import Any

import sqlalchemy as sa

from wilks_store.tables import metadata

courses = sa.Table(
    "courses",
    metadata,
    sa.Column("id", sa.String(200), primary_key=True),
    sa.Column("title", sa.Text, nullable=False),
)

students = sa.Table(
    "students",
    metadata,
    sa.Column("course", sa.String(200), primary_key=True),
    sa.Column("name", sa.String(200), primary_key=True),
    sa.Column("display_name", sa.Text),
    sa.Column("lms_user", sa.Text),
)

keys = sa.Table(
    "keys",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("digest", sa.String(64), nullable=False, index=True, unique=True),
    sa.Column("course", sa.String(200), nullable=False, index=True),
    sa.Column("name", sa.String(200), nullable=False),
    sa.Column("role", sa.String(10), nullable=False),
    sa.Column("limits", sa.Text, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("expires_at", sa.Double),
    sa.Column("revoked_at", sa.Double),
    sa.Column("platform", sa.String(32)),
    sa.Column("launch", sa.Text),
    sa.Column("from_launch", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("parent", sa.String(32)),
)

assignments = sa.Table(
    "assignments",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("course", sa.String(200), nullable=False, index=True),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("published", sa.Boolean, nullable=False),
    sa.Column("attempts", sa.Integer),
    sa.Column("due_at", sa.Double),
    sa.Column("late_credit", sa.Double),
    sa.Column("counts", sa.String(10), nullable=False),
    sa.Column("archived", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("workbench", sa.Boolean, nullable=False, server_default=sa.true()),
    sa.Column("opens_at", sa.Double),
    sa.Column("mended_at", sa.Double),
    sa.Column("revision", sa.String(32)),
    sa.Column("origin", sa.String(32)),
    sa.Column("author", sa.String(40)),
)


def _for_each_member(name: str, *columns: sa.Column[Any]) -> sa.Table:
    assignment = sa.Column("assignment", sa.String(32), primary_key=True)
    return sa.Table(name, metadata, assignment, sa.Column("owner", sa.String(40), primary_key=True), *columns)


extensions = _for_each_member("extensions", sa.Column("attempts", sa.Integer), sa.Column("due_at", sa.Double))

overrides = _for_each_member(
    "overrides",
    sa.Column("score", sa.Double, nullable=False),
    sa.Column("max_score", sa.Double, nullable=False),
    sa.Column("comment", sa.Text, nullable=False),
    sa.Column("set_at", sa.Double, nullable=False),
)

drafts = _for_each_member(
    "drafts", sa.Column("answers", sa.Text, nullable=False), sa.Column("saved_at", sa.Double, nullable=False)
)

student_keys = _for_each_member(
    "student_keys", sa.Column("revision", sa.String(32), primary_key=True), sa.Column("key", sa.Text, nullable=False)
)

regrades = _for_each_member(
    "regrades",
    sa.Column("submission", sa.String(32), primary_key=True),
    sa.Column("revision", sa.String(32), primary_key=True),
    sa.Column("result", sa.Text, nullable=False),
    sa.Column("applied_at", sa.Double),
)

submissions = sa.Table(
    "submissions",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("assignment", sa.String(32), nullable=False),
    sa.Column("owner", sa.String(40), nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("student", sa.String(200)),
    sa.Column("attempt", sa.Integer, nullable=False),
    sa.Column("late", sa.Boolean, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("answers", sa.Text, nullable=False),
    sa.UniqueConstraint("assignment", "owner", "number", name="one_of_each_number"),
)

platforms = sa.Table(
    "platforms",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("registration", sa.Text, nullable=False),
    sa.Column("removed_at", sa.Double),
)

contexts = sa.Table(
    "contexts",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("course", sa.String(200), nullable=False),
    sa.Column("platform", sa.String(32)),
    sa.Column("members_url", sa.Text),
)

signing_keys = sa.Table(
    "signing_keys",
    metadata,
    sa.Column("generation", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("pem", sa.Text, nullable=False),
    sa.Column("signs_from", sa.Double, nullable=False),
    sa.Column("published_until", sa.Double),
)

scores = sa.Table(
    "scores",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("assignment", sa.String(32), nullable=False, index=True),
    sa.Column("owner", sa.String(40), nullable=False),
    sa.Column("student", sa.String(200), nullable=False),
    sa.Column("platform", sa.String(32), nullable=False),
    sa.Column("line_item", sa.Text, nullable=False),
    sa.Column("lms_user", sa.Text, nullable=False),
    sa.Column("status", sa.String(10), nullable=False, index=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("tries", sa.Integer, nullable=False),
    sa.Column("due_at", sa.Double, nullable=False),
    sa.Column("leased_until", sa.Double, nullable=False),
    sa.Column("sent_at", sa.Double),
    sa.Column("error", sa.Text),
    sa.Column("sent_submission", sa.String(32)),
    sa.Column("sent_score", sa.Double),
    sa.Column("sent_maximum", sa.Double),
)

COURSEWORK = (submissions, extensions, overrides, drafts, student_keys, regrades, scores)
"""The tables whose rows belong to one `assignment` and one `owner`, and go when either does."""
