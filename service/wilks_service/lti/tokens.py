"""Access tokens for a platform's services, kept until just before they expire."""

import time

import sqlalchemy as sa

from wilks_schemas.lti import Platform
from wilks_schemas.problems import Refusal
from wilks_service.lti.calls import call
from wilks_service.lti.signing import Signer


class Tokens:
    """Those of one scope. `purpose` finishes the sentence "check that the LMS lets Wilks …"."""

    def __init__(self, engine: sa.Engine, scope: str, purpose: str) -> None:
        self._signer, self._scope, self._purpose = Signer(engine), scope, purpose
        self._tokens: dict[str, tuple[float, str]] = {}

    def forget(self, platform_id: str) -> None:
        self._tokens.pop(platform_id, None)

    def get(self, platform_id: str, platform: Platform) -> str:
        until, token = self._tokens.get(platform_id, (0.0, ""))
        if time.monotonic() < until:
            return token
        claims = {"iss": platform.client_id, "sub": platform.client_id, "aud": platform.audience or platform.token_url}
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self._signer.sign(claims),
            "scope": self._scope,
        }
        answer = call(platform, "POST", platform.token_url, data=form)
        granted, lifetime = answer.json().get("access_token"), answer.json().get("expires_in")
        if not (isinstance(granted, str) and granted.isascii() and granted.isprintable()):
            # A reply that succeeded is not quoted, in case it holds a token after all.
            cause = f", and answered {answer.said}" if answer.status >= 300 else ""
            hint = f"If this lasts, check that the LMS lets Wilks {self._purpose} and can read /lti/jwks."
            raise Refusal("platform_unreachable", f"The LMS gave no token{cause}.", hint)
        self._tokens[platform_id] = (
            time.monotonic() + (min(lifetime, 3600) if isinstance(lifetime, int) else 0) - 60,
            granted,
        )
        return granted
