"""Keeps two members of a course from having one name, and with it each other's records."""

import unicodedata

import sqlalchemy as sa

from wilks_schemas.courses import Role
from wilks_schemas.problems import Refusal
from wilks_store.course_tables import courses, keys, students


class Names:
    """Those of a course's members of one role. No other transaction can add to them until this one ends."""

    def __init__(self, connection: sa.Connection, course: str, role: Role) -> None:
        # SQLite's transactions take turns anyway.
        connection.execute(sa.select(courses.c.id).filter_by(id=course).with_for_update())
        self._role = role
        self._names = set(connection.scalars(sa.select(keys.c.name).filter_by(course=course, role=role)))
        if role == "student":
            self._names |= set(connection.scalars(sa.select(students.c.name).filter_by(course=course)))
        self._spellings = {folded(name): name for name in self._names}

    def claim(self, name: str, field: str) -> bool:
        """Adds a name, and says whether it was new. One that differs from a member's only in case is refused."""
        if name in self._names:
            return False
        if (alike := self._spellings.setdefault(folded(name), name)) != name:
            detail = f"The course has the {self._role} `{alike}`, and `{name}` differs from that only in case."
            hint = "Use that spelling for the same person, and a distinct name for another."
            raise Refusal("conflict", detail, hint, field=field, value=name, choices=[alike])
        self._names.add(name)
        return True


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
