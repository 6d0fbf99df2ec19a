"""Keys and their sessions. A key is 256 random bits, so a plain hash of it cannot be turned back."""

import hashlib
import math
import secrets
import time
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

import sqlalchemy as sa

from wilks_schemas.courses import Allowance, Key, KeyRequest, NewKey, Role, Session
from wilks_schemas.problems import Refusal
from wilks_store.callers import LAUNCH_PREFIX, LOCAL, Caller, owner_of
from wilks_store.course_tables import courses, keys, platforms, students
from wilks_store.database import Store, transaction
from wilks_store.names import Names

GUARD_SECONDS = 0.25
"""A gateway with no keys looks for the first one this often, and whoever makes that one waits as long."""
LAUNCH_KEY_DAYS = 180
"""The longest life of a key that the session of a launch makes: a term, and the marking after it."""
SESSION_SECONDS = 8 * 3600

_GUARDED = sa.select(sa.select(keys.c.id).exists() | sa.select(platforms.c.id).exists())
_PARENT = keys.alias("parent")
_IS_SESSION = keys.c.platform.is_not(None) | keys.c.parent.is_not(None)
_LIVE = (
    sa.select(keys, _PARENT.c.expires_at.label("parent_expires_at"))
    .outerjoin(_PARENT, _PARENT.c.id == keys.c.parent)
    .where(keys.c.digest == sa.bindparam("digest"), keys.c.revoked_at.is_(None), _PARENT.c.revoked_at.is_(None))
    .where(keys.c.expires_at.is_(None) | (keys.c.expires_at > sa.bindparam("now")))
)


class KeyStore(Store):
    def guarded(self) -> bool:
        """Whether a key or an LMS was ever registered. Revoking the last does not open the server again."""
        return bool(self.rows(_GUARDED)[0][0])

    def create(
        self,
        course: str,
        requests: Sequence[KeyRequest],
        maker: Caller | None = None,
        display_names: Mapping[str, str | None] | None = None,
    ) -> list[NewKey]:
        """Makes all the keys or none. Without a `maker`, the operator is making them."""
        was_guarded, made = self.guarded(), []
        self.insert_new(courses, id=course, title=course)
        with transaction(self.engine) as connection:
            names = cache(partial(Names, connection, course))
            for request in requests:
                is_new = names(request.role).claim(request.name, "name")
                _require_entitlement(course, request, maker, is_new)
                student, called = {"course": course, "name": request.name}, (display_names or {}).get(request.name)
                if not is_new:
                    earlier = keys.update().filter_by(course=course, role=request.role, name=request.name)
                    connection.execute(earlier.filter_by(platform=None, revoked_at=None).values(revoked_at=time.time()))
                    if called:
                        connection.execute(students.update().filter_by(**student).values(display_name=called))
                elif request.role == "student":
                    connection.execute(students.insert(), student | {"display_name": called})
                made.append(
                    _add(connection, course, request, _expiry(request, maker), bool(maker and maker.from_launch))
                )
        if not was_guarded:
            time.sleep(GUARD_SECONDS)
        return made

    def begin_session(self, course: str, name: str, role: Role, platform: str, launch: str | None) -> str:
        """The short-lived key of a launch. Its platform vouches for the name."""
        request, until = KeyRequest(name=name, role=role), time.time() + SESSION_SECONDS
        return self._session(course, request, until, True, platform=platform, launch=launch).token

    def sign_in(self, caller: Caller) -> Session:
        """A short-lived key with the rights of the caller's own, which ends if that is revoked."""
        if caller.key_id is None or caller.is_session:
            raise Refusal("forbidden", "Only a key or a sign-in link can begin a session.", "Open your link again.")
        limits = Allowance.model_validate_json(self.rows(sa.select(keys).filter_by(id=caller.key_id))[0].limits)
        request = KeyRequest(name=caller.name, role=caller.role, limits=limits)
        until = min(time.time() + SESSION_SECONDS, caller.expires_at or math.inf)
        return self._session(caller.course, request, until, caller.from_launch, parent=caller.key_id)

    def sign_out(self, caller: Caller) -> None:
        if not caller.is_session:
            raise Refusal("conflict", "This is a key, and not a session.", "An instructor can revoke it.")
        self.changed(keys.delete().filter_by(id=caller.key_id))

    def _session(self, course: str, request: KeyRequest, until: float, from_launch: bool, **more: object) -> Session:
        with self.engine.connect() as connection:
            connection.execute(keys.delete().where(_IS_SESSION, keys.c.expires_at < time.time()))
            return Session(token=_add(connection, course, request, until, from_launch, **more).key, expires_at=until)

    def holder(self, secret: str) -> Caller | None:
        for row in self.rows(_LIVE, {"digest": _digest(secret), "now": time.time()}):
            owner, limits = owner_of(row.course, row.role, row.name).owner, Allowance.model_validate_json(row.limits)
            # A session ends within hours, and the keys that it makes may outlast it.
            until = row.parent_expires_at if (is_session := bool(row.platform or row.parent)) else row.expires_at
            return Caller(
                row.course, owner, row.role, row.name, limits, row.launch, row.from_launch, until, row.id, is_session
            )
        return None

    def listed(self, course: str | None) -> list[Key]:
        query = sa.select(keys).where(~_IS_SESSION, _in(course)).order_by(keys.c.created_at)
        return [Key(**_shown(row._asdict())) for row in self.rows(query)]

    def revoke(self, key_id: str, course: str | None) -> None:
        since = sa.func.coalesce(keys.c.revoked_at, time.time())
        if not self.changed(keys.update().where(keys.c.id == key_id, _in(course)).values(revoked_at=since)):
            raise Refusal("not_found", "There is no key with that id.", "Use an `id` from the list of keys.")


def _require_entitlement(course: str, request: KeyRequest, maker: Caller | None, is_new: bool) -> None:
    """Refuses a name that would give a new key the records of another member.

    Instructors can read their students' records anyway, but not one another's or a grader's.
    """
    name, role, owner = request.name, request.role, owner_of(course, request.role, request.name).owner
    entitled = maker is None or maker is LOCAL or role == "student" or maker.owner == owner
    # Someone who comes by an LMS, or who used the server before there were keys, has records but may hold no key.
    reserved = name.startswith(LAUNCH_PREFIX) or owner == LOCAL.owner
    if (reserved or not is_new) and not entitled:
        detail = f"`{name}` is the name of another {role}, whose records a key in that name would open."
        hint = "Choose another name. Only they, or the operator of Wilks, can replace their key."
        raise Refusal("forbidden" if request.replace else "conflict", detail, hint, field="name", value=name)
    if not (is_new or request.replace):
        hint = "Choose another name for another person. For a new key to the same records, use `replace` (`--replace`)."
        raise Refusal("conflict", f"The course already has the {role} `{name}`.", hint, field="name", value=name)


def _expiry(request: KeyRequest, maker: Caller | None) -> float | None:
    """When a new key expires. An instructor's cannot outlast its maker's, nor can any that stems from a launch."""
    ends = [request.expires_at.timestamp() if request.expires_at else None]
    if maker and (maker.from_launch or request.role == "instructor"):
        ends += [maker.expires_at, time.time() + LAUNCH_KEY_DAYS * 86_400 if maker.from_launch else None]
    return min((end for end in ends if end is not None), default=None)


def _add(
    connection: sa.Connection, course: str, request: KeyRequest, until: float | None, from_launch: bool, **more: object
) -> NewKey:
    secret = f"wilks_{secrets.token_urlsafe(32)}"
    row = {
        "id": secrets.token_hex(8),
        "digest": _digest(secret),
        "course": course,
        "name": request.name,
        "role": request.role,
        "limits": request.limits.model_dump_json(),
        "created_at": time.time(),
        "expires_at": until,
        "revoked_at": None,
        "from_launch": from_launch,
    }
    connection.execute(keys.insert(), row | more)
    return NewKey(key=secret, **_shown(row))


def _in(course: str | None) -> sa.ColumnElement[bool]:
    return sa.true() if course is None else keys.c.course == course


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _shown(row: dict[str, Any]) -> dict[str, Any]:
    return {name: row[name] for name in Key.model_fields} | {"limits": Allowance.model_validate_json(row["limits"])}
