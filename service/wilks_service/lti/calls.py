"""The one place where Wilks calls out. It calls only a registered platform's own sites, and follows no redirect."""

import json
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from wilks_schemas.lti import Platform, origin_of
from wilks_schemas.problems import Refusal
from wilks_service.api.loopback import is_loopback

_SECONDS = 8.0
_MOST_BYTES = 1_000_000


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes
    retry_after: float
    reason: str
    next_page: str | None

    @property
    def said(self) -> str:
        """The platform's reason for an error. Moodle gives it in the status line, and others in the body."""
        text = f"{self.status} {self.reason[:100]}: {self.body[:300].decode(errors='replace')}"
        return "".join(filter(str.isprintable, text)).rstrip(": ")

    def json(self) -> dict[str, Any]:
        """The reply's JSON object; empty if the call failed or gave anything else."""
        try:
            content = json.loads(self.body)
        except (ValueError, RecursionError):
            return {}
        return content if isinstance(content, dict) and self.status < 300 else {}


def call(platform: Platform, method: str, url: str, headers: dict[str, str] | None = None, **body: Any) -> Answer:
    import httpx

    if (origin := origin_of(url)) not in platform.sites:
        hint = "If it is the platform's, the operator can add it with `wilks lti add --origin`."
        raise Refusal("forbidden", f"`{origin or url[:100]}` is not a registered site of the platform.", hint)
    # Canvas refuses a request that has no User-Agent.
    headers = {"User-Agent": "Wilks", "Accept": "application/json", "Accept-Encoding": "identity", **(headers or {})}
    remote, deadline, content = not is_loopback(urlsplit(url).hostname or ""), time.monotonic() + _SECONDS, b""
    try:
        with httpx.stream(method, url, headers=headers, timeout=_SECONDS, trust_env=remote, **body) as reply:
            for chunk in reply.iter_bytes():
                if len(content := content + chunk) > _MOST_BYTES or time.monotonic() > deadline:
                    raise httpx.ReadError("The reply does not end.")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        detail = f"{origin} did not answer ({type(error).__name__})."
        raise Refusal("platform_unreachable", detail, "Try again in a minute.") from None
    wait = reply.headers.get("retry-after", "")
    next_page = reply.links.get("next", {}).get("url")
    return Answer(reply.status_code, content, float(wait) if wait.isdecimal() else 0.0, reply.reason_phrase, next_page)
