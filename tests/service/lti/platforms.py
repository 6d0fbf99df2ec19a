"""A strict LMS on loopback, with the rules that Canvas and Moodle apply. To a browser it is another site than Wilks."""

import html
import json
import math
import secrets
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

SPEC = "https://purl.imsglobal.org/spec/"
CLAIM = f"{SPEC}lti/claim/"
SCORE = f"{SPEC}lti-ags/scope/score"
MEMBERS = f"{SPEC}lti-nrps/scope/contextmembership.readonly"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))
STORAGE = """<script>
const kept = {};
addEventListener("message", ({origin, source, data: {subject, message_id, key, value}}) => {
  if (subject === "lti.put_data") kept[origin + key] = value;
  source.postMessage({subject: subject + ".response", message_id, key, value: kept[origin + key]}, origin);
});
</script>"""


def posting(url, fields):
    inputs = "".join(
        f'<input type=hidden name="{name}" value="{html.escape(value)}">' for name, value in fields.items()
    )
    return f'<form method=post action="{html.escape(url)}">{inputs}</form><script>document.forms[0].submit()</script>'


class CanvasGradebook:
    """One student's cell, by the rules of Canvas's scores_controller.rb and late_policy.rb."""

    def __init__(self, allowed_attempts=None, due_at=None, daily_deduction=0.1):
        self.allowed, self.due_at, self.daily_deduction = allowed_attempts, due_at, daily_deduction
        self.attempts, self.entered, self.submitted_at, self.updated_at, self.taken = 0, None, None, None, 0

    def take(self, score):
        extension = score.get("https://canvas.instructure.com/lti/submission", {})
        stamp, now = datetime.fromisoformat(score["timestamp"]), datetime.now(UTC)
        submitted_at = datetime.fromisoformat(extension.get("submitted_at", now.isoformat()))
        if self.updated_at and stamp < self.updated_at:
            return 400, "The timestamp is before the last update"
        assert submitted_at < now + timedelta(minutes=1)
        if extension.get("new_submission", True):
            if self.attempts == self.allowed:
                return 422, "The maximum number of allowed attempts has been reached for this submission"
            self.attempts, self.submitted_at = self.attempts + 1, submitted_at
        # It does not ask who gave the grade that it keeps.
        if self.entered is None or not extension.get("prioritize_non_tool_grade", False):
            self.entered = score["scoreGiven"] / score["scoreMaximum"]
        self.updated_at, self.taken = stamp, self.taken + 1
        return 200, "{}"

    @property
    def grade(self):
        days = math.ceil((self.submitted_at - self.due_at) / timedelta(days=1)) if self.due_at else 0
        return max(self.entered - self.daily_deduction * max(days, 0), 0)


class StrictPlatform:
    """Any breach of the protocol is answered with 400 and kept in `faults`.

    Scores follow Moodle's rules, unless it is given Canvas's `gradebook`. `failures` holds a status, a body and
    perhaps a reason to answer with, for `token` or `scores`.
    """

    def __init__(self, school, storage=False, host="localhost"):
        self.tool, self.storage, self.client_id = school.url, storage, secrets.token_hex(4)
        self.failures, self.gradebook, self.members, self.context = (
            {},
            None,
            [],
            {"id": "c1", "title": "<i>Ecology</i>"},
        )
        self.keys, self.down, self.item = {"first": KEY}, False, None
        self.faults, self.calls, self.grades, self.assertions, self.tokens = [], [], {}, set(), {}
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        threading.Thread(target=self.http.serve_forever, args=(0.02,), daemon=True).start()
        self.url = f"http://{host}:{self.http.server_port}"
        self.line_item = f"{self.url}/lineitems/7/lineitem?type_id=3"
        addresses = [f"--{name}-url={self.url}/{name}" for name in ("auth", "token", "jwks")]
        self.id = school.wilks(
            "lti", "add", "--issuer", self.url, "--client-id", self.client_id, "--deployment", "d1", *addresses
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.shutdown()
        self.http.server_close()
        assert self.faults == []

    def login_fields(self, user, kind):
        fields = {"iss": self.url, "client_id": self.client_id, "login_hint": user, "lti_message_hint": kind}
        fields |= {"target_link_uri": f"{self.tool}/lti/launch", "lti_deployment_id": "d1"}
        return fields | ({"lti_storage_target": "_parent"} if self.storage else {})

    def claims(self, query):
        fixed = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
        fixed |= {"client_id": self.client_id, "redirect_uri": f"{self.tool}/lti/launch"}
        assert fixed.items() <= query.items() and query["state"] != query["nonce"]
        user, now = query["login_hint"], int(time.time())
        claims = {
            "iss": self.url,
            "aud": self.client_id,
            "sub": user,
            "name": f"<b>{user}</b>",
            "nonce": query["nonce"],
        }
        claims |= {"iat": now, "exp": now + 60, f"{CLAIM}version": "1.3.0", f"{CLAIM}deployment_id": "d1"}
        claims |= {
            f"{CLAIM}target_link_uri": query["redirect_uri"],
            f"{CLAIM}context": self.context,
        }
        if self.members:
            claims[f"{SPEC}lti-nrps/claim/namesroleservice"] = {"context_memberships_url": f"{self.url}/members"}
        claims[f"{CLAIM}roles"] = [ROLE + ("Instructor" if user.startswith("instructor") else "Learner")]
        if query["lti_message_hint"] == "choose":
            settings = {
                "deep_link_return_url": f"{self.url}/chosen",
                "accept_types": ["ltiResourceLink"],
                "data": "echo",
            }
            return claims | {
                f"{CLAIM}message_type": "LtiDeepLinkingRequest",
                f"{SPEC}lti-dl/claim/deep_linking_settings": settings,
            }
        claims |= {f"{CLAIM}message_type": "LtiResourceLinkRequest", f"{CLAIM}resource_link": {"id": "r1"}}
        endpoint = {"scope": [SCORE], "lineitem": self.line_item}
        return claims | {
            f"{CLAIM}custom": (self.item or {}).get("custom", {}),
            f"{SPEC}lti-ags/claim/endpoint": endpoint,
        }

    def sign(self, claims):
        kid, key = list(self.keys.items())[-1]
        return jwt.encode(claims, key, "RS256", {"kid": kid})

    def id_token(self, query):
        return self.sign(self.claims(query))

    def public_keys(self):
        return {
            "keys": [
                jwt.algorithms.RSAAlgorithm.to_jwk(k.public_key(), as_dict=True) | {"kid": kid}
                for kid, k in self.keys.items()
            ]
        }

    def from_tool(self, token, audience):
        published = httpx.get(f"{self.tool}/lti/jwks", trust_env=False).json()["keys"]
        [key] = [key for key in published if key["kid"] == jwt.get_unverified_header(token)["kid"]]
        assert (key["alg"], key["use"]) == ("RS256", "sig") and "d" not in key
        options = {"require": ["exp", "iat"]}
        return jwt.decode(token, jwt.PyJWK(key), ["RS256"], options, audience=audience, issuer=self.client_id)

    def chosen(self, form):
        claims = self.from_tool(form["JWT"], self.url)
        assert (claims[f"{CLAIM}message_type"], claims[f"{CLAIM}version"]) == ("LtiDeepLinkingResponse", "1.3.0")
        assert (claims[f"{CLAIM}deployment_id"], claims[f"{SPEC}lti-dl/claim/data"]) == ("d1", "echo") and claims[
            "nonce"
        ]
        return claims[f"{SPEC}lti-dl/claim/content_items"]

    def grant(self, form):
        assert form["grant_type"] == "client_credentials" and form["scope"] in (SCORE, MEMBERS)
        assert form["client_assertion_type"] == "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
        claims = self.from_tool(form["client_assertion"], f"{self.url}/token")
        assert claims["sub"] == self.client_id and claims["jti"] not in self.assertions
        self.assertions.add(claims["jti"])
        self.tokens[token := secrets.token_hex(8)] = form["scope"]
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3600}

    def is_granted(self, token):
        return self.tokens.get(token) == SCORE

    def member_page(self, headers, page):
        """One member to a page, so that a class has several."""
        assert self.tokens[headers["Authorization"].removeprefix("Bearer ")] == MEMBERS
        assert headers["Accept"] == "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
        user = self.members[page]
        member = {"user_id": user, "name": f"<b>{user}</b>", "status": "Inactive" if "left" in user else "Active"}
        member["roles"] = [ROLE + ("Instructor" if user.startswith("instructor") else "Learner")]
        more = {"Link": f'<{self.url}/members?page={page + 1}>; rel="next"'} if page + 1 < len(self.members) else {}
        return 200, json.dumps({"members": [member]}), None, more

    def score(self, headers, score):
        if not self.is_granted(headers["Authorization"].removeprefix("Bearer ")):
            return 401, "Unknown token"
        assert headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json" and headers["User-Agent"]
        progress = ("Completed", "FullyGraded") if "scoreGiven" in score else ("Initialized", "NotReady")
        assert (score["activityProgress"], score["gradingProgress"]) == progress
        assert "." in score["timestamp"] and 0 <= score.get("scoreGiven", 0) <= score.get("scoreMaximum", 0)
        if not score["userId"].startswith("student"):
            return 422, "User is not a student"
        if self.gradebook:
            return self.gradebook.take(score)
        second = int(datetime.fromisoformat(score["timestamp"]).timestamp())
        if second <= self.grades.get(score["userId"], {}).get("second", 0):
            return 409, "Refusing score with an earlier timestamp"
        self.grades[score["userId"]] = score | {"second": second}
        return 200, ""

    def given(self, user="student-1"):
        return self.grades.get(user, {}).get("scoreGiven")

    def answer(self, target, headers, body):
        path, form = urlsplit(target).path, dict(parse_qsl(body or urlsplit(target).query))
        self.calls.append(path)
        if path == "/course":
            frame = (
                f'<iframe src="/open?{html.escape(urlencode(form))}" style="width:100%;height:97vh;border:0"></iframe>'
            )
            return (
                200,
                f'<body style="margin:0">{STORAGE * self.storage}{frame}',
            )
        if path == "/open":
            return 200, posting(f"{self.tool}/lti/login", self.login_fields(form["user"], form["kind"]))
        if path == "/auth":
            return 200, posting(form["redirect_uri"], {"state": form["state"], "id_token": self.id_token(form)})
        if path == "/jwks":
            return 200, json.dumps(self.public_keys())
        if path == "/chosen":
            [self.item] = self.chosen(form)
            return 200, "Linked"
        if self.down:
            return 503, "Down for maintenance"
        if failure := self.failures.get(path.rpartition("/")[2]):
            return failure
        if path == "/members":
            return self.member_page(headers, int(form.get("page", 0)))
        if path == "/token":
            return 200, json.dumps(self.grant(form))
        return (
            self.score(headers, json.loads(body)) if target == "/lineitems/7/lineitem/scores?type_id=3" else (404, "")
        )

    def _handler(self):
        platform = self

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                try:
                    status, text, reason, headers, *_ = *platform.answer(self.path, self.headers, body), None, None
                except Exception as error:
                    platform.faults.append((self.path, repr(error)))
                    status, text, reason, headers = 400, repr(error), None, None
                self.send_response(status, reason)
                for header in {"Content-Type": "text/html", **(headers or {})}.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(text.encode())

            do_GET = do_POST = respond  # noqa: N815

            def log_message(self, *_):
                pass

        return Handler
