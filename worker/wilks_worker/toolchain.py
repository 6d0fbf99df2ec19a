"""Installs the programs that Wilks runs from conda-forge into the cache."""

import asyncio
import logging
from pathlib import Path

from filelock import FileLock

_REDIS = "redis-server >=7,<9"

logger = logging.getLogger(__name__)


def redis_server(cache: Path) -> Path:
    return _environment(cache, "redis", [_REDIS]) / "bin" / "redis-server"


def _environment(cache: Path, name: str, packages: list[str]) -> Path:
    prefix = cache.resolve() / name
    complete = prefix / ".complete"
    prefix.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f"{name}.lock"):
        if not complete.exists():
            logger.info("Installing %s from conda-forge into %s", name, prefix)
            asyncio.run(_install(packages, prefix, cache / "downloads"))
            complete.touch()
    return prefix


async def _install(packages: list[str], prefix: Path, downloads: Path) -> None:
    import rattler

    gateway = rattler.Gateway(cache_dir=downloads / "index")
    records = await rattler.solve(
        ["conda-forge"], packages, gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
