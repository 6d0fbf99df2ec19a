"""Installs CmdStan and builds Wilks's program ahead of the first job: `python -m wilks_worker.stan_setup`."""

import logging

from wilks_schemas.problems import Refusal
from wilks_worker import toolchain
from wilks_worker.settings import Settings

if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("wilks_worker").setLevel(logging.INFO)
    try:
        toolchain.stan(Settings().cache).own_program()
    except Refusal as refusal:
        raise SystemExit(f"Stan is unavailable, but all else works. {refusal}") from None
