"""Who is calling, which records are theirs, and how much they may use."""

import hashlib
from dataclasses import dataclass

from wilks_schemas.courses import Allowance, Role
from wilks_schemas.problems import Code, Refusal

LAUNCH_PREFIX = "lms-"
"""The prefix of the names that LMS launches give their users."""
SEAL = "~"
"""What a sealed owner's id begins with."""


@dataclass(frozen=True)
class Owner:
    course: str
    owner: str

    @property
    def sealed(self) -> "Owner":
        """The hidden owner of this one's coursework.

        No caller can act as it, so results that hold answers stay private.
        """
        return Owner(self.course, SEAL + self.owner)

    @property
    def unsealed(self) -> "Owner":
        return Owner(self.course, self.owner.removeprefix(SEAL))


@dataclass(frozen=True)
class Caller(Owner):
    role: Role
    name: str
    limits: Allowance
    launch: str | None = None
    """For a session that an LMS began, what its launch said, as JSON."""
    from_launch: bool = False
    """Whether only an LMS launch vouches for the caller. An LMS may call a teaching assistant an instructor."""
    expires_at: float | None = None
    """When the caller's key expires. For a session, that is the key that began it, if any did."""
    key_id: str | None = None
    is_session: bool = False

    def require_operators_key(self, action: str) -> None:
        if self.from_launch:
            detail = f"A session from an LMS, or a key that one made, cannot {action}."
            hint = f"Ask the operator of Wilks for an instructor's key to the course `{self.course}`."
            raise Refusal("forbidden", detail, hint)


class Overuse(Refusal):
    """A key's limit was reached."""

    def __init__(self, code: Code, detail: str, hint: str, retry_after: int) -> None:
        super().__init__(code, detail, hint)
        self.retry_after = retry_after


def derived_id(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def owner_of(course: str, role: Role, name: str) -> Owner:
    """A member's identity.

    It includes the role, so that a student with an instructor's name gets none of their records.
    """
    return Owner(course, derived_id(course, role, name))


LOCAL = Caller("local", owner_of("local", "instructor", "instructor").owner, "instructor", "instructor", Allowance())
"""The one person who uses a server with no keys."""
