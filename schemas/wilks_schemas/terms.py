"""`/v1/terms`: a test of each term of one model."""

from typing import Literal

from wilks_schemas.base import FittedResult, Inference, InferenceUsed, Number, Output, Replicates, Seed
from wilks_schemas.causal import Causal, CausalSummary, Effect
from wilks_schemas.comparisons import TestMethod
from wilks_schemas.models import OneModelRequest


class TermsRequest(OneModelRequest):
    test_method: Literal["auto", "bootstrap"] = "auto"
    """`auto` uses F, the chi-square or a boundary mixture where one applies, and otherwise the bootstrap."""
    replicates: Replicates = 999
    seed: Seed = None
    inference: Inference = "auto"
    causal: Causal | None = None
    """Says which terms a causal diagram allows to be read as effects. It needs no exposure."""

    def resamples(self) -> bool:
        return self.test_method == "bootstrap"

    def needs_likelihood(self) -> bool:
        return self.resamples()


class TermTest(Output):
    """A model with the term against one without. Both lack the terms that contain it, and have all the others."""

    name: str
    """As `wool:tension`; in a submodel `a.predator`; for a random term `(1 | site)` or `x in (x | site)`."""
    df: int
    """The number of parameters that the term adds."""
    statistic: Number
    """F for `method` f. Otherwise the deviance, divided by the dispersion of a quasi family."""
    residual_df: int | Number = None
    """The second degrees of freedom of F. In a linear mixed model they are Satterthwaite's."""
    p_value: Number
    method: TestMethod
    delta_aic: Number
    """How much AIC rises without the term. Null for a quasi family."""
    note: str | None = None
    """Why the plain chi-square was not used, or why there is no test."""
    replicates: int | None = None
    """The bootstrap replicates that the p-value rests on."""
    lenient: bool = False
    """Whether a warning gives cause to think this p-value too small."""
    effect: Effect | None = None
    """With `causal`, the kind of effect that the term may be read as. Null if it may be read as none."""
    reason: str | None = None


class TermsResult(FittedResult):
    name: str
    distribution: str
    n: int
    inference: InferenceUsed
    reml: bool
    """Whether the F tests of a linear mixed model are from a fit by REML."""
    c_hat: Number
    """Pearson's dispersion, for counts and quasi families."""
    terms: list[TermTest]
    seed: int | None
    """Null if nothing was random."""
    causal: CausalSummary | None = None
    """If the request or its diagram names an exposure."""
