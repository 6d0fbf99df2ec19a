"""Turns a valid launch into a session: a short-lived key that its page holds, so that no cookie is needed."""

from dataclasses import dataclass
from urllib.parse import parse_qs

import sqlalchemy as sa
from pydantic import BaseModel

from wilks_schemas.lti import SCORE_SCOPE, Launch, LinkingSettings, origin_of
from wilks_schemas.problems import Refusal
from wilks_service.lti.launches import role_of
from wilks_service.lti.logins import refused
from wilks_store.assignments import AssignmentStore
from wilks_store.callers import LAUNCH_PREFIX, derived_id
from wilks_store.keys import KeyStore
from wilks_store.platforms import PlatformStore
from wilks_store.scores import ScoreStore
from wilks_store.students import StudentStore


class Linking(BaseModel):
    """What the session of a Deep Linking launch remembers."""

    platform: str
    deployment: str
    context: str
    settings: LinkingSettings


@dataclass(frozen=True)
class Session:
    token: str
    page: str
    """Where in the course pages it begins."""


def name_of_user(platform: str, user: str) -> str:
    """An LMS's ids are unique only within it, and may hold any character."""
    return f"{LAUNCH_PREFIX}{derived_id(platform, user)[:16]}"


def admit(engine: sa.Engine, platform: str, launch: Launch) -> Session:
    role, context = role_of(launch.roles), derived_id(platform, launch.deployment_id, launch.context.id)
    linking = None
    if launch.message_type == "LtiDeepLinkingRequest" and (settings := launch.linking):
        if role != "instructor":
            raise Refusal("forbidden", "Only an instructor can choose an assignment.")
        if "ltiResourceLink" not in settings.accept_types or not origin_of(settings.deep_link_return_url):
            raise refused("this part of the LMS does not take a link to a tool", "Add Wilks as an assignment's tool.")
        remembered = Linking(platform=platform, deployment=launch.deployment_id, context=context, settings=settings)
        linking = remembered.model_dump_json()
    course = PlatformStore(engine).course_of(context, launch.context.title)
    if role != "student" and launch.members and (url := launch.members.context_memberships_url):
        PlatformStore(engine).note_members(context, platform, url)
    name = name_of_user(platform, launch.sub)
    token = KeyStore(engine).begin_session(course, name, role, platform, linking)
    caller = KeyStore(engine).holder(token)
    assert caller is not None
    if role == "student":
        StudentStore(engine).enrol_from_lms(course, name, launch.name, launch.sub)
    if linking or (assignment := _assignment_of(launch)) is None:
        return Session(token, "course")
    if (posted := AssignmentStore(engine).linked(assignment, caller)) is None:
        if role == "instructor":
            return Session(token, "course/unlinked")
        detail = "This link's assignment is not open yet, was withdrawn, or belongs to another course."
        raise Refusal("not_found", detail, "The instructor can publish it, or choose it again in the LMS.")
    if role == "student" and launch.endpoint and launch.endpoint.lineitem and SCORE_SCOPE in launch.endpoint.scope:
        ScoreStore(engine).link(caller, posted.id, platform, launch.endpoint.lineitem, launch.sub)
    return Session(token, f"assignments/{posted.id}")


def _assignment_of(launch: Launch) -> str | None:
    """The assignment that a launch is for, from its signed claims alone."""
    named = launch.custom.get("assignment") if isinstance(launch.custom, dict) else None
    query = parse_qs((launch.target_link_uri or "").partition("?")[2])
    found = named or query.get("assignment", [None])[0]
    return "".join(filter(str.isalnum, str(found)))[:100] if found else None
