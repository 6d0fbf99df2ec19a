"""`/v1/bootstraps`: intervals from refits to data simulated from the fit."""

from wilks_schemas.base import FittedResult, InferenceUsed, Number, Replicates, Seed
from wilks_schemas.profiles import IntervalRequest, Limits


class BootstrapRequest(IntervalRequest):
    replicates: Replicates = 1999
    seed: Seed = None

    def resamples(self) -> bool:
        return True


class BootstrapInterval(Limits):
    se: Number
    """The SD of the replicates. It is null if any is infinite, and so is `bias`."""
    bias: Number
    percentile_lower: Number
    """The plain quantiles of the replicates. `lower` and `upper` correct them for bias, skew and few rows."""
    percentile_upper: Number
    infinite: int
    """Replicates with an infinite estimate. They count as lying beyond all others."""


class BootstrapResult(FittedResult):
    name: str
    level: float
    inference: InferenceUsed = "asymptotic"
    replicates: int
    """Those that the intervals rest on."""
    failed: int
    """Further replicates that could not be refitted."""
    seed: int
    intervals: list[BootstrapInterval]
