"""Quick work beside ten callers who keep up all the long jobs that they are allowed."""

import itertools
import json
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from deadline import SAMPLING
from harness import HERE, once

SECONDS = 40
ROLES = ["instructor"] * 2 + ["student"] * 8
JOBS = {"instructor": 32, "student": 1}
"""What the usual limits allow, with two workers."""
FIR = json.loads((HERE.parent / "examples" / "fir.json").read_text())
TREES = {"data": FIR["data"], "model": FIR["models"][0]}
SINES = " + ".join(f"sin({n} * b * dbh)" for n in range(1, 161))
LONG_JOBS = [
    ("comparisons", FIR | {"test_method": "bootstrap", "replicates": 100_000}),
    ("bayesian-comparisons", SAMPLING),
    ("bootstraps", TREES | {"replicates": 20_000}),
    ("cross-validations", {"data": FIR["data"], "models": [f"cones ~ dnorm(a + {SINES}, s)"], "folds": 242}),
]
"""The third takes a few seconds, so new jobs keep arriving. The others take far longer, and the last looks quick."""


def mixed_load(wilks, with_keys):
    """The 95th percentiles of the seconds that the fir comparison and a submission take, from when the load begins."""
    teacher = wilks.post("keys", {"name": "teacher", "role": "instructor"})["key"] if with_keys else None

    def member(name, role):
        return teacher and wilks.post("keys", {"name": name, "role": role}, teacher)["key"]

    homework = json.loads((HERE.parent / "examples" / "assignment.json").read_text()) | {"attempts": None}
    assignment = wilks.post("assignments", homework, teacher)["id"]
    right = {"model": "cones ~ dnbinom(mu = exp(c) * dbh^b, size = s)"}
    student, done = member("quick", "student"), threading.Event()
    wilks.post("posteriors", {"data": FIR["data"], "model": "cones ~ dbh", "draws": 100}, teacher)

    def keep_busy(number, role):
        key, held = member(f"caller-{number}", role), []
        kinds = itertools.islice(itertools.cycle(LONG_JOBS), number, None)
        while not done.is_set():
            wait = 1 if role == "student" else 0
            held += [wilks.call("POST", *next(kinds), key, wait)["id"] for _ in range(JOBS[role] - len(held))]
            time.sleep(1)
            held = [job for job in held if not wilks.call("GET", f"jobs/{job}", key=key)["finished_at"]]

    waits, end = {"comparisons": [], f"assignments/{assignment}/submissions": []}, time.monotonic() + SECONDS
    with ThreadPoolExecutor(len(ROLES)) as callers:
        load = callers.map(keep_busy, itertools.count(), ROLES)
        try:
            while time.monotonic() < end:
                # The same answers again would not be marked.
                answers = {"student": "quick", "answers": right | {"aic": time.monotonic()}}
                for path, body in zip(waits, (FIR, answers), strict=True):
                    seconds, answer = once(lambda path=path, body=body: wilks.post(path, body, student))
                    assert answer.get("table") or answer["score"]
                    waits[path].append(seconds)
                time.sleep(0.4)
        finally:
            done.set()
        list(load)
    return [statistics.quantiles(seconds, n=20)[-1] for seconds in waits.values()]
