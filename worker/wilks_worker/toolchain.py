"""Installs the programs that Wilks runs from conda-forge into the cache."""

import asyncio
import logging
from pathlib import Path

from filelock import FileLock

_REDIS = "redis-server >=7,<9"

logger = logging.getLogger(__name__)


def redis_server(cache: Path) -> Path:
    return environment(cache, "redis", [_REDIS]) / "bin" / "redis-server"


def environment(cache: Path, name: str, packages: list[str]) -> Path:
    """The folder of a conda environment that holds `packages`, which is installed if need be."""
    prefix = cache.resolve() / name
    complete, wanted = prefix / ".complete", "\n".join(packages)
    prefix.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f"{name}.lock"):
        if not complete.exists() or complete.read_text() != wanted:
            logger.info("Installing %s from conda-forge into %s", name, prefix)
            asyncio.run(_install(packages, prefix, cache / "downloads"))
            complete.write_text(wanted)
    return prefix


async def _install(packages: list[str], prefix: Path, downloads: Path) -> None:
    import rattler

    gateway = rattler.Gateway(cache_dir=downloads / "index")
    records = await rattler.solve(
        ["conda-forge"], packages, gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
