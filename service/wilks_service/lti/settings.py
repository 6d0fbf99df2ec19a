"""The address at which the world reaches Wilks."""

from pydantic import HttpUrl, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class LtiSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WILKS_", env_ignore_empty=True)

    public_url: HttpUrl | None = None
    """The address that browsers and LMSs use, where a proxy stands in front."""

    @field_validator("public_url")
    @classmethod
    def _at_the_root(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and (url.path != "/" or url.query):
            raise ValueError("give a site with no path, such as https://wilks.example.edu")
        return url
