"""A class at its deadline: 300 comparisons in 10 seconds, while Stan is sampling."""

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from harness import HERE

STUDENTS, SECONDS = 300, 10
SAMPLING = {
    "data": {"example": "fir"},
    "models": [{"name": f"m{n}", "formula": f"cones ~ dnbinom(mu = exp(a) * dbh^b, size = k + {n})"} for n in range(8)],
    "draws": 20_000,
}


def deadline(wilks, scratch):
    """The 95th percentile of the seconds from when a student means to send until they have their answer."""
    request = (HERE.parent / "examples" / "fir.json").read_bytes()
    # This waits for Stan's worker and program, so that the long job samples from its start.
    wilks.post("posteriors", {"data": {"example": "fir"}, "model": "cones ~ dbh", "draws": 100})
    stan = f"jobs/{wilks.call('POST', 'bayesian-comparisons', SAMPLING, wait=0)['id']}"
    while wilks.call("GET", stan)["status"] == "queued":
        time.sleep(0.05)
    start, arrivals = time.perf_counter() + 0.5, random.Random(1)

    def student(moment):
        time.sleep(max(moment - time.perf_counter(), 0))
        assert len(wilks.post("comparisons", request)["table"]) == 5
        return time.perf_counter() - moment

    with ThreadPoolExecutor(STUDENTS) as students:
        waits = list(students.map(student, [start + arrivals.uniform(0, SECONDS) for _ in range(STUDENTS)]))
    assert wilks.call("GET", stan)["status"] == "running"
    wilks.call("DELETE", stan)
    return statistics.quantiles(waits, n=20)[-1]
