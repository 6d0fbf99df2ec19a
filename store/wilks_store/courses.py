"""Courses and their titles."""

import re
import secrets

import sqlalchemy as sa

from wilks_schemas.courses import Course
from wilks_store.course_tables import courses
from wilks_store.database import Store


class CourseStore(Store):
    def create(self, title: str) -> Course:
        """Its id has a random end, so that it is never that of an earlier course, or one with a meaning of its own."""
        words = re.findall("[a-z0-9]+", title.lower()[:40]) or ["course"]
        while not self.insert_new(courses, id=(course := "-".join([*words, secrets.token_hex(2)])), title=title):
            pass
        return Course(id=course, title=title)

    def get(self, course: str) -> Course:
        found = self.rows(sa.select(courses.c.title).where(courses.c.id == course))
        return Course(id=course, title=found[0].title if found else course)

    def rename(self, course: str, title: str) -> None:
        self.put(courses, {"id": course}, title=title)

    def listed(self) -> list[Course]:
        return [Course(**row._asdict()) for row in self.rows(sa.select(courses).order_by(courses.c.id))]
