"""Whether models predict the same quantity, which their responses alone decide."""

import numpy as np

from wilks_engine.distributions.observed import Observed
from wilks_engine.model.specification import Specification


def on_one_scale(models: list[tuple[Specification, Observed]]) -> bool:
    """Whether they all predict one thing: the same response, as a count of the same trials or as a proportion.

    Beside a model with a `size`, a binomial GLM predicts the count in so many trials.
    """
    first, sized = models[0][1], [observed.trials for _, observed in models if observed.trials is not None]
    per_trial = {
        bool(observed.trials is not None and spec.statement.trials is None and np.any(observed.trials != 1))
        for spec, observed in models
    }
    return (
        (len(per_trial) == 1 or any(spec.statement.trials for spec, _ in models))
        and len({spec.statement.levels for spec, _ in models}) == 1
        and all(np.array_equal(trials, sized[0]) for trials in sized)
        and all(np.allclose(observed.y, first.y, 1e-14, 0) for _, observed in models)
    )
