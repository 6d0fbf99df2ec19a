"""A comparison through each client, from a data frame in memory to the result, beside bbmle."""

import json
import os
import subprocess
import warnings
from functools import partial
from itertools import product
from unittest import mock

import pandas

import wilks as client
from harness import EXAMPLES, HERE, in_r, r_variables, timed
from simulated import trees

FIR = [model["formula"] for model in json.loads((EXAMPLES / "fir.json").read_text())["models"]]


def in_python(models, frame, new):
    if new:
        frame.loc[0, "dbh"] += 1e-9
    with warnings.catch_warnings(action="ignore"):
        return client.compare(models, frame).table[0].aic


def through_clients(wilks, scratch):
    """A new frame must be uploaded, and one that was used before need not."""
    url = f"http://127.0.0.1:{wilks.port}"
    installing = ["R", "CMD", "INSTALL", f"--library={scratch}", HERE.parent / "clients/r"]
    subprocess.run(installing, env=r_variables(), check=True, capture_output=True)
    sizes = [
        ("Five fir models", FIR, EXAMPLES / "fir.csv", "fir_comparison.R"),
        ("100,000 rows", FIR[3:4], trees(scratch, 100_000), "large_fit.R"),
    ]
    for work, models, file, script in sizes:
        peer, frame = in_r(script, file)["seconds"], pandas.read_csv(file)
        seconds, aic = timed(partial(in_python, models, frame, new=True), 15)
        yield f"{work}, in Python's own process", "bbmle", seconds, peer
        for language, frames in product(("Python", "R"), ("same", "new")):
            if language == "R":
                seconds, found = in_r("with_package.R", scratch, url, file, frames, *models).values()
            else:
                with mock.patch.dict(os.environ, WILKS_URL=url):
                    seconds, found = timed(partial(in_python, models, frame, frames == "new"), 15)
            assert abs(found - aic) < 1e-3
            yield f"{work}, from {language} to a server, {frames} frame", "bbmle", seconds, peer
