"""Enrols an LMS's students through Names and Role Provisioning Services, so that those who never came are known too."""

from collections.abc import Iterator
from contextlib import suppress

import sqlalchemy as sa
from pydantic import ValidationError

from wilks_schemas.lti import MEMBERS_SCOPE, Member, Members
from wilks_schemas.problems import Refusal
from wilks_service.lti.calls import call
from wilks_service.lti.launches import role_of
from wilks_service.lti.sessions import name_of_user
from wilks_service.lti.tokens import Tokens
from wilks_store.platforms import PlatformStore
from wilks_store.students import StudentStore

_MOST_PAGES = 200
_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


class MemberFetcher:
    def __init__(self, engine: sa.Engine) -> None:
        self._platforms, self._students = PlatformStore(engine), StudentStore(engine)
        self._tokens = Tokens(engine, MEMBERS_SCOPE, "list a course's members")

    def enrol(self, course: str) -> None:
        """Nobody is removed, since a student who has left may have work here."""
        if not (lists := self._platforms.member_lists(course)):
            detail = "The LMS has not offered its class list, so only students who have opened Wilks are known."
            raise Refusal("conflict", detail, "Its administrator can let Wilks read names and roles.")
        known = {student.name: student for student in self._students.listed(course)}
        for platform_id, url in lists:
            for member in filter(_is_student, self._members(platform_id, url)):
                name = name_of_user(platform_id, member.user_id)
                if name not in known or member.name not in (None, known[name].display_name):
                    self._students.enrol_from_lms(course, name, member.name, member.user_id)

    def _members(self, platform_id: str, url: str) -> Iterator[Member]:
        platform = self._platforms.get(platform_id)
        for _ in range(_MOST_PAGES):
            headers = {"Authorization": f"Bearer {self._tokens.get(platform_id, platform)}", "Accept": _MEDIA_TYPE}
            answer = call(platform, "GET", url, headers)
            try:
                yield from Members.model_validate(answer.json()).members
            except ValidationError:
                self._tokens.forget(platform_id)
                cause = f", and answered {answer.said}" if answer.status >= 300 else ""
                raise Refusal(
                    "platform_unreachable", f"The LMS gave no class list{cause}.", "Try again later."
                ) from None
            if not answer.next_page:
                return
            url = answer.next_page
        raise Refusal(
            "limit_exceeded", f"The LMS's class list has over {_MOST_PAGES} pages.", "The rest come as they launch."
        )


def _is_student(member: Member) -> bool:
    with suppress(Refusal):
        return member.status == "Active" and role_of(member.roles) == "student"
    return False
