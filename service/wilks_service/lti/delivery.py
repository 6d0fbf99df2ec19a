"""Sends queued scores to their platforms through Assignment and Grade Services."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit, urlunsplit

import sqlalchemy as sa

from wilks_schemas.lti import SCORE_SCOPE
from wilks_schemas.problems import Refusal
from wilks_service.lti.calls import Answer, call
from wilks_service.lti.tokens import Tokens
from wilks_store.platforms import PlatformStore
from wilks_store.scores import ScoreStore
from wilks_store.standings import StandingStore, Work

_POLL_SECONDS = 1.0
_AT_ONCE = 4
_LONGEST_WAIT = 900
_RETRIED = (401, 408, 409, 425, 429)
"""The statuses that are retried. Moodle's 409 means that its grade is as new as our timestamp, which a retry renews."""
_RETRIED_WORDS = (b"timestamp", b"rate limit")
"""Canvas gives 400 for a timestamp older than its own, and throttles with 403. Any other 403 is for good."""
_CANVAS = "https://canvas.instructure.com/lti/submission"

logger = logging.getLogger(__name__)


class ScoreSender:
    """Sends queued scores. Every gateway runs one, and the queue's leases keep two from sending the same score."""

    def __init__(self, engine: sa.Engine) -> None:
        self.scores, self.standings, self.platforms = ScoreStore(engine), StandingStore(engine), PlatformStore(engine)
        self._tokens = Tokens(engine, SCORE_SCOPE, "send scores")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._keep_sending())
        yield
        task.cancel()

    async def _keep_sending(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                while claims := await asyncio.to_thread(self.scores.claim, _AT_ONCE):
                    await asyncio.gather(*(asyncio.to_thread(self.deliver, claim) for claim in claims))
            except Exception:
                logger.exception("Scores could not be sent this time.")

    def deliver(self, claim: Any) -> None:
        work = self.standings.work([claim.assignment], claim.owner)[claim.assignment, claim.owner]
        if work.score is None and claim.sent_score is None:
            return self.scores.settle(claim, "no_score")
        wait, row = min(2.0 ** min(claim.tries, 20), _LONGEST_WAIT), work.counting and work.counting[0]
        # With `counts` changed, or after a regrade, an earlier submission may come to count. It is no new attempt.
        sent = [found.number for found in work.attempts if found.id == claim.sent_submission]
        is_new = bool(row and row.number > max(sent, default=-1))
        try:
            answer = self._post(claim, work, is_new)
            # Wilks has accepted the work, so its score must arrive even if Canvas allows no more attempts.
            if is_new and answer.status == 422 and b"attempts" in answer.body:
                answer = self._post(claim, work, False)
        except Refusal as refusal:
            status = "pending" if refusal.problem.code == "platform_unreachable" else "refused"
            return self.scores.settle(claim, status, f"{refusal.problem.detail} {refusal.problem.hint}", wait)
        if answer.status < 300:
            taken = {"sent_score": work.score, "sent_maximum": work.max_score}
            latest = row.id if row and is_new else claim.sent_submission
            return self.scores.settle(claim, "delivered", None, 0.0, sent_submission=latest, **taken)
        if answer.status == 401:
            self._tokens.forget(claim.platform)
        passing = answer.status in _RETRIED or answer.status >= 500
        passing |= any(words in answer.body.lower() for words in _RETRIED_WORDS)
        wait = max(wait, min(answer.retry_after, _LONGEST_WAIT))
        return self.scores.settle(claim, "pending" if passing else "refused", f"The LMS answered {answer.said}", wait)

    def _post(self, claim: Any, work: Work, is_new: bool) -> Answer:
        platform = self.platforms.get(claim.platform)
        headers = {
            "Authorization": f"Bearer {self._tokens.get(claim.platform, platform)}",
            "Content-Type": "application/vnd.ims.lis.v1.score+json",
        }
        # With the second Canvas keeps any grade that it has, even ours, so it is only for a score that it has had.
        unchanged = (work.score, work.max_score) == (claim.sent_score, claim.sent_maximum)
        canvas: dict[str, Any] = {"new_submission": is_new, "prioritize_non_tool_grade": unchanged}
        if work.counting:
            # Where Wilks has a deadline it judges lateness itself, and Canvas must not deduct again.
            row = work.counting[0]
            canvas["submitted_at"] = _stamp(min(row.created_at, row.due_at or row.created_at))
        score = {"userId": claim.lms_user, "timestamp": _stamp(time.time()), _CANVAS: canvas}
        if work.score is None:
            # A score that was set by hand has been removed, and nothing takes its place.
            score |= {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
        else:
            score |= {"activityProgress": "Completed", "gradingProgress": "FullyGraded"}
            score |= {"scoreGiven": work.score, "scoreMaximum": work.max_score}
        if work.override and work.override.comment:
            score["comment"] = work.override.comment
        return call(platform, "POST", _scores_url(claim.line_item), headers, content=json.dumps(score))


def _scores_url(line_item: str) -> str:
    """Moodle's line items have a query, which stays after the path."""
    try:
        parts = urlsplit(line_item)
    except ValueError:
        return ""
    return urlunsplit(parts._replace(path=f"{parts.path.rstrip('/')}/scores", fragment=""))


def _stamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")
