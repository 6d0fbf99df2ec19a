"""The paths that an LMS and its users' browsers call. They take no key."""

import secrets
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.concurrency import run_in_threadpool

from wilks_schemas.lti import MEMBERS_SCOPE, SCORE_SCOPE, Platform, origin_of
from wilks_schemas.problems import Refusal
from wilks_service.api.bodies import json_body
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.public_address import public_url
from wilks_service.lti.launches import Verifier
from wilks_service.lti.logins import LOGIN_SECONDS, Login, Logins, refused
from wilks_service.lti.pages import page
from wilks_service.lti.sessions import admit
from wilks_service.lti.signing import Signer
from wilks_service.web.routes import launched_page
from wilks_store.platforms import PlatformStore

_FORM_BYTES = 100_000
Step = Callable[[Request, dict[str, str]], Response]


def launch_routes(dispatcher: Dispatcher) -> APIRouter:
    router = APIRouter(prefix="/lti", tags=["LTI"])
    platforms, signer = PlatformStore(dispatcher.engine), Signer(dispatcher.engine)
    logins, verifier = Logins(dispatcher.broker.redis), Verifier()

    def log_in(request: Request, fields: dict[str, str]) -> Response:
        base, (platform_id, platform) = public_url(request), _platform_of(platforms.registered(), fields)
        target, deployment = (
            fields.get("target_link_uri", ""),
            fields.get("lti_deployment_id") or fields.get("deployment_id"),
        )
        if not fields.get("login_hint") or len(target) > 2000 or len(deployment or "") > 255:
            raise refused("its login is not complete")
        if not origin_of(target) or origin_of(target) != origin_of(base):
            raise refused(f"its link does not lead to {base}", "The operator of Wilks can check WILKS_PUBLIC_URL.")
        storage = fields.get("lti_storage_target", "")[:200] or None
        framed = request.headers.get("sec-fetch-dest") in ("iframe", "frame")
        # A browser that does not say where the page is may be framing it.
        scripted = framed or (
            "sec-fetch-dest" not in request.headers and "text/html" in request.headers.get("accept", "")
        )
        logins.begin(
            login := Login(
                platform=platform_id, target=target, deployment=deployment, storage=storage, scripted=scripted
            )
        )
        onward = _authentication_url(platform, login, base, fields)
        reply: Response = RedirectResponse(onward, 302, {"Cache-Control": "no-store"})
        if scripted:
            reply = page("login", login=login, onward=onward, site=origin_of(platform.auth_url), fields=fields)
        across_sites = "; Secure; SameSite=None; Partitioned" if scripted or base.startswith("https") else ""
        cookie = f"{_cookie_name(login, base)}={login.proof}; Max-Age={LOGIN_SECONDS}; Path=/{across_sites}"
        reply.headers["Set-Cookie"] = cookie
        return reply

    def launch(request: Request, fields: dict[str, str]) -> Response:
        login, base = logins.pending(fields.get("state", "")), public_url(request)
        platform = platforms.get(login.platform)
        if "error" in fields:
            raise refused(f"the LMS answered `{fields['error'][:100]}`", "Sign in to it, and open the link again.")
        message = verifier.verify(fields.get("id_token", ""), login, platform)
        proof = request.cookies.get(_cookie_name(login, base))
        if proof is None and login.scripted and "proof" not in fields:
            return page("resume", login=login, site=origin_of(platform.auth_url), token=fields["id_token"])
        # Whoever began a login knows its proof, and could have another's browser post it. Only our own page may.
        if proof is None and login.scripted and request.headers.get("origin") == origin_of(base):
            proof = fields["proof"]
        if not secrets.compare_digest((proof or "").encode(), login.proof.encode()):
            raise refused("its login began in another browser")
        logins.spend(login)
        session = admit(dispatcher.engine, login.platform, message)
        return launched_page(session.token, session.page, platform.sites)

    for name, path, method, step in [
        ("begin_login", "/login", "GET", log_in),
        ("post_login", "/login", "POST", log_in),
        ("launch", "/launch", "POST", launch),
    ]:
        router.add_api_route(path, _for_browsers(step), methods=[method], name=name, response_class=HTMLResponse)

    @router.get("/jwks")
    def read_public_keys() -> dict[str, Any]:
        return signer.jwks()

    @router.get("/canvas.json")
    def read_canvas_configuration(request: Request) -> dict[str, Any]:
        """What Canvas needs to make a developer key."""
        base, message = public_url(request), {"message_type": "LtiDeepLinkingRequest"}
        placements = [{"placement": place, **message} for place in ("assignment_selection", "link_selection")]
        canvas = {"platform": "canvas.instructure.com", "domain": urlsplit(base).netloc, "privacy_level": "name_only"}
        return {
            "title": "Wilks",
            "description": "Assignments on likelihood and model comparison",
            "oidc_initiation_url": f"{base}/lti/login",
            "target_link_uri": f"{base}/lti/launch",
            "public_jwk_url": f"{base}/lti/jwks",
            "scopes": [SCORE_SCOPE, MEMBERS_SCOPE],
            "extensions": [canvas | {"settings": {"text": "Wilks", "placements": placements}}],
        }

    return router


def _for_browsers(step: Step) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        try:
            form = (await json_body(request, _FORM_BYTES)).decode(errors="replace")
            return await run_in_threadpool(step, request, dict(request.query_params) | dict(parse_qsl(form, True)))
        except Refusal as refusal:
            if "text/html" not in request.headers.get("accept", ""):
                raise
            return page("problem", status=refusal.problem.status, problem=refusal.problem)

    return answer


def _platform_of(registered: dict[str, Platform], fields: dict[str, str]) -> tuple[str, Platform]:
    issuer, client = fields.get("iss"), fields.get("client_id") or None
    found = [pair for pair in registered.items() if pair[1].issuer == issuer and client in (None, pair[1].client_id)]
    if len(found) != 1:
        cause = "its issuer has several registrations, and it names none" if found else "its platform is not registered"
        raise refused(cause, "The operator of Wilks registers an issuer and a client id with `wilks lti add`.")
    return found[0]


def _authentication_url(platform: Platform, login: Login, base: str, fields: dict[str, str]) -> str:
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": f"{base}/lti/launch",
        "state": login.state,
        "nonce": login.nonce,
    }
    query |= {hint: fields[hint] for hint in ("login_hint", "lti_message_hint") if hint in fields}
    return f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}"


def _cookie_name(login: Login, base: str) -> str:
    """One for each login, so that tabs do not clash. The prefix keeps a neighbouring site from setting it."""
    return f"{'__Host-' if base.startswith('https') else ''}wilks-{login.state}"
