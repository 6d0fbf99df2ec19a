"""What a plot asks of the workers. These requests have no route, and carry estimates to spare a search."""

from wilks_schemas.base import Number, Output, Result
from wilks_schemas.fits import Coefficient
from wilks_schemas.models import OneModelRequest
from wilks_schemas.predictions import PredictionRequest
from wilks_schemas.profiles import Ranges

Estimates = dict[str, list[Coefficient]]
"""By the name of the model. One that is left out is fitted."""


class CurvesRequest(PredictionRequest):
    estimates: Estimates
    bands: bool = True
    """Whether to find the limits for a new observation."""


class ResidualsRequest(OneModelRequest):
    estimates: Estimates


class ResidualsResult(Result):
    name: str
    n: int
    fitted: list[Number]
    residuals: list[Number]
    """Quantile residuals, of each observation or of a sample."""


class DensitiesRequest(OneModelRequest):
    estimates: Estimates
    at: list[float]
    """Values of the response."""


class DensitiesResult(Result):
    densities: list[Number] | None
    """At each value. Null if an estimate is missing, or if the response is a proportion or has unequal trials."""
    components: list[list[Number]] = []
    """Of a mixture, each one's part of those."""
    has_atom: bool = False
    """Whether that at 0 is a probability, among densities."""


class LikelihoodsRequest(OneModelRequest):
    uses_priors = True

    ranges: Ranges
    """Where each coefficient's posterior lies."""


class LikelihoodCurve(Output):
    name: str
    x: list[float]
    """It spans the posterior, and the likelihood's peak."""
    likelihood: list[Number]
    """The profile likelihood, scaled to an area of 1 over `x`."""
    prior: list[Number]
    """Null if it has no closed form."""


class LikelihoodsResult(Result):
    curves: list[LikelihoodCurve]
    """Empty if they would take too long."""
