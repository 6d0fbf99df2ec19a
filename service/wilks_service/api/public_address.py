"""The address at which the world reaches Wilks, and the sign-in links that lead there."""

from functools import cache
from typing import TYPE_CHECKING

from pydantic import HttpUrl, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from wilks_schemas.courses import LinkedKey, NewKey
from wilks_schemas.lti import origin_of

if TYPE_CHECKING:
    from fastapi import Request


class AddressSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WILKS_", env_ignore_empty=True)

    public_url: HttpUrl | None = None
    """The address that browsers and LMSs use, where a proxy stands in front."""

    @field_validator("public_url")
    @classmethod
    def _at_the_root(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and (url.path != "/" or url.query):
            raise ValueError("give a site with no path, such as https://wilks.example.edu")
        return url


@cache
def _stated() -> HttpUrl | None:
    return AddressSettings().public_url


def public_url(request: "Request") -> str:
    return str(_stated() or request.base_url).rstrip("/")


def sign_in_link(site: object, key: str) -> str:
    """The key is in the fragment, which a browser sends to no server, and so to no log, and puts in no referrer."""
    return f"{str(site).rstrip('/')}/#/sign-in/{key}"


def with_link(key: NewKey, request: "Request") -> LinkedKey:
    """Behind a proxy, the page that asks knows the site better than the gateway does."""
    site = _stated() or origin_of(request.headers.get("origin", "")) or request.base_url
    return LinkedKey(**dict(key), link=sign_in_link(site, key.key))
