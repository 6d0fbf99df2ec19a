"""Installs the programs that Wilks runs from conda-forge into the cache."""

import asyncio
import functools
import json
import logging
import os
import platform
import shlex
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from wilks_schemas.problems import Refusal
from wilks_stan.compiling import Toolchain

_CMDSTAN = "cmdstan >=2.37,<3"
_REDIS = "redis-server >=7,<9"

logger = logging.getLogger(__name__)


def redis_server(cache: Path) -> Path:
    return environment(cache, "redis", [_REDIS]) / "bin" / "redis-server"


@functools.cache
def stan(cache: Path) -> Toolchain:
    """The CmdStan that `CMDSTAN` names, or else conda-forge's with its own compiler."""
    if platform.system() == "Windows":
        raise Refusal("stan_unavailable", "Wilks runs Stan only on Linux and macOS.", "Use WSL or Docker for this.")
    if given := os.environ.get("CMDSTAN"):
        if not (Path(given) / "makefile").exists():
            raise Refusal("stan_unavailable", "CMDSTAN does not name a CmdStan folder.", "Correct it, or unset it.")
        return Toolchain(Path(given), dict(os.environ), cache.resolve() / "programs")
    try:
        variables = _activated(environment(cache, "cmdstan", [_CMDSTAN]))
    except Exception as error:
        hint = "Check the server's network and disk, or set CMDSTAN to a copy that is installed."
        raise Refusal("stan_unavailable", f"CmdStan could not be installed: {error}", hint) from None
    return Toolchain(Path(variables["CMDSTAN"]), variables, cache.resolve() / "programs")


def _activated(prefix: Path) -> dict[str, str]:
    from rattler import shell

    script = shell.activate(prefix, shell.ActivationVariables(current_path=os.get_exec_path()), shell.Shell.bash).script
    # Older versions of macOS have no `env -0`.
    listing = shlex.join([sys.executable, "-I", "-c", "import json, os; print(json.dumps(dict(os.environ)))"])
    done = subprocess.run(["bash", "-c", f"{{ {script}\n}} >&2; {listing}"], capture_output=True, check=True)
    return dict(json.loads(done.stdout))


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
