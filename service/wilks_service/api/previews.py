"""Routes for an editor, which answer at once and leave no job behind."""

from fastapi import APIRouter, Request, Response

from wilks_engine.model.preview import previews, vocabulary
from wilks_engine.validation import parsed
from wilks_schemas import limits
from wilks_schemas.causal import Causal
from wilks_schemas.previews import ModelPreview, ModelsPreviewRequest, Vocabulary
from wilks_service.api.access import Member
from wilks_service.api.bodies import json_body, typed_body
from wilks_service.api.disconnection import while_connected
from wilks_service.api.openapi import takes
from wilks_service.api.replies import document_reply
from wilks_service.api.throttling import Throttle
from wilks_service.reports.reporter import Reporter

_MODELS = {"models": ["cones ~ dpois(a * dbh^b)"], "columns": ["dbh", "cones"]}
_DIAGRAM = {"dag": "age -> trees -> birds; age -> birds", "exposure": "trees", "outcome": "birds"}
_PARSING_COST = 5
"""A character of a formula takes about as long to read as so many bytes of JSON."""


def preview_routes(reporter: Reporter, throttle: Throttle) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["Editing"])

    @router.get("/vocabulary")
    def read_vocabulary() -> Vocabulary:
        return vocabulary()

    @router.post("/previews/models", openapi_extra=takes(ModelsPreviewRequest, _MODELS))
    async def preview_models(caller: Member, request: Request) -> list[ModelPreview]:
        """How each model reads, or its fault. Nothing is fitted."""
        asked = parsed(ModelsPreviewRequest, body := await json_body(request, limits.PREVIEW_BYTES))
        return await throttle.run(lambda: previews(asked.models, asked.columns), caller, _PARSING_COST * len(body))

    @router.post(
        "/previews/diagram",
        openapi_extra=takes(Causal, _DIAGRAM),
        response_class=Response,
        responses={200: {"content": {"image/svg+xml": {"schema": {"type": "string"}}}}},
    )
    async def preview_diagram(caller: Member, request: Request) -> Response:
        """A causal diagram as a picture."""
        drawing = reporter.diagram(await typed_body(request, Causal, limits.PREVIEW_BYTES), caller)
        return document_reply(await while_connected(request, drawing), "image/svg+xml")

    return router
