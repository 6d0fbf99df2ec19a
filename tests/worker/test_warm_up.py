"""The state of a worker when its pool forks."""

import subprocess
import sys

SCRIPT = """
import gc, sys
from wilks_worker.tasks import load_engine

load_engine()
assert "statsmodels.stats.multitest" in sys.modules, "The first test of a diagram would wait for the import."
assert not gc.get_objects(generation=2), "Each of Holm's corrections would walk all these objects."
assert not any("polars" in name for name in sys.modules), "The threads of Polars would not survive the fork."
import polars

from wilks_engine.compiled.kernels import KERNELS

assert not [kernel.__name__ for kernel in KERNELS if not kernel.signatures], "A request would wait for the compiler."
"""


def test_every_kernel_and_slow_import_is_loaded_and_frozen_without_polars():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
