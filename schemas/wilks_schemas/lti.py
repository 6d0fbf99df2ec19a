"""LTI 1.3: a platform's registration, and the claims of a launch that Wilks reads."""

from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, HttpUrl

from wilks_schemas.base import Input, Output

SPEC = "https://purl.imsglobal.org/spec/"
CLAIM = f"{SPEC}lti/claim/"
SCORE_SCOPE = f"{SPEC}lti-ags/scope/score"
MEMBERS_SCOPE = f"{SPEC}lti-nrps/scope/contextmembership.readonly"


def origin_of(url: str) -> str:
    """As a browser writes it. It is empty for anything but a plain web address, and so matches nothing."""
    try:
        parsed, parts = HttpUrl(url), urlsplit(url)
    except ValueError:
        return ""
    # Parsers disagree about such addresses, so that one may check a host and another call a different one.
    if "@" in parts.netloc or not url.isascii() or any(letter <= " " or letter in "\\\x7f" for letter in url):
        return ""
    if (parsed.host or "").strip("[]") != parts.hostname or set(parts.netloc) & set(";,'\"*"):
        return ""
    usual = {"http": 80, "https": 443}[parsed.scheme]
    return f"{parsed.scheme}://{parsed.host}" + (f":{parsed.port}" if parsed.port != usual else "")


def _secure(url: str) -> str:
    origin = urlsplit(origin_of(url))
    if origin.scheme != "https" and origin.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ValueError("should be an https address; only loopback may use http")
    return url


Address = Annotated[str, Field(max_length=2000), AfterValidator(_secure)]
Id = Annotated[str, Field(min_length=1, max_length=255, pattern=r"^[^\x00]*$")]
Text = Annotated[str, Field(max_length=2000, pattern=r"^[^\x00]*$")]


class Platform(Input):
    issuer: Id
    client_id: Id
    deployments: list[Id] = Field(min_length=1)
    auth_url: Address
    token_url: Address
    jwks_url: Address
    origins: list[Address] = Field(default_factory=list)
    audience: Text | None = None

    @property
    def sites(self) -> list[str]:
        """The only origins that Wilks calls for this platform, and that may frame its pages."""
        return sorted({origin_of(url) for url in (self.auth_url, self.token_url, self.jwks_url, *self.origins)})


class _Claims(BaseModel):
    """Platforms send much else, which is ignored."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Titled(_Claims):
    id: Id
    title: Text | None = None


class Endpoint(_Claims):
    scope: list[str] = Field(default_factory=list)
    lineitem: Text | None = None


class MembersService(_Claims):
    context_memberships_url: Text | None = None


class Member(_Claims):
    user_id: Id
    name: Text | None = None
    roles: list[str]
    status: str = "Active"


class Members(_Claims):
    """One page from Names and Role Provisioning Services."""

    members: list[Member]


class LinkingSettings(_Claims):
    deep_link_return_url: Text
    accept_types: list[str]
    data: Any = None


class Launch(_Claims):
    sub: Id
    name: Text | None = None
    version: Literal["1.3.0"] = Field(alias=f"{CLAIM}version")
    message_type: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(alias=f"{CLAIM}message_type")
    deployment_id: Id = Field(alias=f"{CLAIM}deployment_id")
    target_link_uri: Text | None = Field(default=None, alias=f"{CLAIM}target_link_uri")
    roles: list[str] = Field(alias=f"{CLAIM}roles")
    context: Titled = Field(alias=f"{CLAIM}context")
    resource_link: Titled | None = Field(default=None, alias=f"{CLAIM}resource_link")
    custom: dict[str, Any] | list[Any] | None = Field(default=None, alias=f"{CLAIM}custom")
    endpoint: Endpoint | None = Field(default=None, alias=f"{SPEC}lti-ags/claim/endpoint")
    members: MembersService | None = Field(default=None, alias=f"{SPEC}lti-nrps/claim/namesroleservice")
    linking: LinkingSettings | None = Field(default=None, alias=f"{SPEC}lti-dl/claim/deep_linking_settings")


class LinkRequest(Input):
    assignment: Id


class Link(Output):
    """The browser posts `jwt` to `url`, as the form field `JWT`."""

    url: str
    jwt: str


class JoinRequest(Input):
    key: Id
    """An instructor's key to the course that the LMS's course is to use."""
