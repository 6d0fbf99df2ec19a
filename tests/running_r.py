"""Runs real R, which is installed from conda-forge into the cache on first use."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

from wilks_stan.conda import environment
from wilks_store.settings import Settings

PACKAGES = ["r-base 4.5.*", "r-mass", "r-bbmle", "r-mumin", "r-lme4", "r-glmmtmb", "r-pscl", "r-survival", "r-jsonlite"]
PACKAGES += ["r-car", "r-emmeans", "r-lmertest", "r-glmnet", "r-curl", "r-png"]


def r_environment(**more):
    """The variables under which `R` and `Rscript` are found."""
    # An installation runs an event loop, and Playwright may have one in this thread.
    with ThreadPoolExecutor(1) as apart:
        programs = apart.submit(environment, Settings().cache, "r-tests", PACKAGES).result() / "bin"
    return os.environ | {"PATH": f"{programs}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8", **more}


def in_r(script, *arguments, **variables):
    """The JSON that a script prints."""
    done = subprocess.run(
        ["Rscript", script, *arguments], env=r_environment(**variables), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
