"""Times the whole analysis of a sparse causal diagram over HTTP."""

import random

from harness import timed


def sparse_request(seed=0, size=100):
    """Each variable has two causes among the fifteen before it, and the exposure is an ancestor of the outcome."""
    rng = random.Random(seed)
    arrows = [(cause, at) for at in range(2, size) for cause in rng.sample(range(max(at - 15, 0), at), 2)]
    exposure, outcome = size * 7 // 10, size - 1
    text = "; ".join(f"v{cause} -> v{effect}" for cause, effect in [*arrows, (exposure, outcome)])
    return {"dag": text, "exposure": f"v{exposure}", "outcome": f"v{outcome}"}


def sparse_diagram(wilks, scratch):
    """The median seconds for the sets, roles, open paths and independencies of 100 variables."""
    request = sparse_request()
    seconds, result = timed(lambda: wilks.post("dags", request), 7)
    assert len(result["variables"]) == 100 and result["adjustment_sets"] and result["independencies"]
    return seconds
