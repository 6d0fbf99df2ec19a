"""Courses and their keys. A key is 256 random bits, so a plain hash of it cannot be turned back."""

import hashlib
import secrets
import time
from typing import Any

import sqlalchemy as sa

from wilks_schemas.courses import Allowance, Course, Key, KeyRequest, NewKey
from wilks_schemas.problems import Refusal
from wilks_worker.store.callers import Caller, owner_of
from wilks_worker.store.course_tables import courses, keys, platforms, students
from wilks_worker.store.database import Store

GUARD_SECONDS = 0.25
"""A gateway with no keys looks for the first one this often, and whoever makes that one waits as long."""

_GUARDED = sa.select(sa.select(keys.c.id).exists() | sa.select(platforms.c.id).exists())
_LIVE = sa.select(keys).where(
    keys.c.digest == sa.bindparam("digest"),
    keys.c.revoked_at.is_(None),
    keys.c.expires_at.is_(None) | (keys.c.expires_at > sa.bindparam("now")),
)


class KeyStore(Store):
    def guarded(self) -> bool:
        """Whether a key or an LMS was ever registered. Revoking the last does not open the server again."""
        return bool(self.rows(_GUARDED)[0][0])

    def create(
        self, course: str, request: KeyRequest, platform: str | None = None, launch: str | None = None
    ) -> NewKey:
        """With a `platform`, it is the session that a launch begins."""
        was_guarded, secret = self.guarded(), f"wilks_{secrets.token_urlsafe(32)}"
        self.insert_new(courses, id=course, title=course)
        if request.role == "student":
            self.insert_new(students, course=course, name=request.name)
        row = {
            "id": secrets.token_hex(8),
            "digest": _digest(secret),
            "course": course,
            "name": request.name,
            "role": request.role,
            "limits": request.limits.model_dump_json(),
            "created_at": time.time(),
            "expires_at": request.expires_at and request.expires_at.timestamp(),
            "revoked_at": None,
        }
        self.changed(keys.insert(), row | {"platform": platform, "launch": launch})
        self.changed(keys.delete().where(keys.c.platform.is_not(None), keys.c.expires_at < time.time()))
        if not was_guarded:
            time.sleep(GUARD_SECONDS)
        return NewKey(key=secret, **_shown(row))

    def holder(self, secret: str) -> Caller | None:
        for row in self.rows(_LIVE, {"digest": _digest(secret), "now": time.time()}):
            owner, limits = owner_of(row.course, row.role, row.name).owner, Allowance.model_validate_json(row.limits)
            return Caller(row.course, owner, row.role, row.name, limits, row.launch)
        return None

    def listed(self, course: str | None) -> list[Key]:
        query = sa.select(keys).where(keys.c.platform.is_(None), _in(course)).order_by(keys.c.created_at)
        return [Key(**_shown(row._asdict())) for row in self.rows(query)]

    def revoke(self, key_id: str, course: str | None) -> None:
        since = sa.func.coalesce(keys.c.revoked_at, time.time())
        if not self.changed(keys.update().where(keys.c.id == key_id, _in(course)).values(revoked_at=since)):
            raise Refusal("not_found", "There is no key with that id.", "Use an `id` from the list of keys.")

    def course(self, course: str) -> Course:
        found = self.rows(sa.select(courses.c.title).where(courses.c.id == course))
        return Course(id=course, title=found[0].title if found else course)

    def name_course(self, course: str, title: str) -> None:
        self.put(courses, {"id": course}, title=title)

    def all_courses(self) -> list[Course]:
        return [Course(**row._asdict()) for row in self.rows(sa.select(courses).order_by(courses.c.id))]


def _in(course: str | None) -> sa.ColumnElement[bool]:
    return sa.true() if course is None else keys.c.course == course


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _shown(row: dict[str, Any]) -> dict[str, Any]:
    return {name: row[name] for name in Key.model_fields} | {"limits": Allowance.model_validate_json(row["limits"])}
