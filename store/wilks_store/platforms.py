"""The LMSs that an operator has registered, and the course that each of theirs stands for."""

import time

import sqlalchemy as sa

from wilks_schemas.lti import Platform
from wilks_schemas.problems import Refusal
from wilks_store.callers import derived_id
from wilks_store.course_tables import contexts, courses, keys, platforms
from wilks_store.database import Store
from wilks_store.keys import GUARD_SECONDS


class PlatformStore(Store):
    def register(self, platform: Platform) -> str:
        """Registers an LMS by issuer and client id together, since all of Canvas's hosted sites share one issuer."""
        platform_id = derived_id(platform.issuer, platform.client_id)[:16]
        self.put(platforms, {"id": platform_id}, registration=platform.model_dump_json(), removed_at=None)
        time.sleep(GUARD_SECONDS)
        return platform_id

    def registered(self) -> dict[str, Platform]:
        rows = self.rows(sa.select(platforms).where(platforms.c.removed_at.is_(None)))
        return {row.id: Platform.model_validate_json(row.registration) for row in rows}

    def get(self, platform_id: str) -> Platform:
        for row in self.rows(sa.select(platforms.c.registration).filter_by(id=platform_id, removed_at=None)):
            return Platform.model_validate_json(row.registration)
        raise Refusal("not_found", "The platform is not registered.", "`wilks lti list` shows those that are.")

    def remove(self, platform_id: str) -> None:
        self.get(platform_id)
        self.changed(platforms.update().filter_by(id=platform_id).values(removed_at=time.time()))
        self.changed(keys.delete().filter_by(platform=platform_id))

    def course_of(self, context: str, title: str | None) -> str:
        """An LMS's course gets a course of its own at its first launch."""
        for row in self.rows(sa.select(contexts.c.course).filter_by(id=context)):
            return str(row.course)
        course = f"lms-{context[:16]}"
        self.insert_new(courses, id=course, title=title or course)
        self.insert_new(contexts, id=context, course=course)
        return course

    def join(self, context: str, course: str) -> None:
        self.put(contexts, {"id": context}, course=course)

    def note_members(self, context: str, platform_id: str, url: str) -> None:
        """Notes where a launch says that the members of its course are listed."""
        self.changed(contexts.update().filter_by(id=context).values(platform=platform_id, members_url=url))

    def member_lists(self, course: str) -> list[tuple[str, str]]:
        """The platform and the address of each."""
        query = sa.select(contexts).filter_by(course=course).where(contexts.c.members_url.is_not(None))
        return [(row.platform, row.members_url) for row in self.rows(query)]
