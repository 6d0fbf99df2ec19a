"""Whether the service is alive, and whether it can work."""

from importlib.metadata import version

from fastapi import APIRouter

from wilks_schemas.jobs import Health
from wilks_schemas.problems import Refusal
from wilks_worker.broker import Broker

VERSION = version("wilks")


def health_routes(broker: Broker) -> APIRouter:
    router = APIRouter(tags=["Health"])

    @router.get("/healthz")
    async def check_alive() -> Health:
        return Health(status="alive", version=VERSION)

    @router.get("/readyz", responses={503: {"description": "No worker can take a job yet."}})
    def check_ready() -> Health:
        if not broker.has_worker():
            raise Refusal("not_ready", "No worker is running yet.", "Jobs are accepted, and run once one is.")
        return Health(status="ready", version=VERSION)

    return router
