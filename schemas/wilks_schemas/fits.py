"""`/v1/fits`: one model by maximum likelihood."""

from typing import Literal, Self

from pydantic import Field, model_validator

from wilks_schemas import limits
from wilks_schemas.base import (
    FittedResult,
    Inference,
    InferenceUsed,
    Input,
    Level,
    Number,
    Output,
)
from wilks_schemas.models import OneModelRequest

FitStatus = Literal["optimum", "limit", "perfect_fit", "not_converged"]
CoefficientStatus = Literal[
    "estimated",
    "penalised",
    "fixed",
    "aliased",
    "on_bound",
    "plus_infinity",
    "minus_infinity",
    "not_identifiable",
    "not_smooth",
    "not_converged",
]


class Penalty(Input):
    """Minimises NLL + price × Σ [α |β| + (1 − α) β²], or NLL with that sum at most α t + (1 − α) t² for a budget t."""

    price: float | None = Field(default=None, ge=0, le=1e100)
    """What each unit of the coefficients' size costs in log-likelihood."""
    budget: float | None = Field(default=None, ge=0, le=1e100)
    """In place of a price, the most that their size may be."""
    alpha: float = Field(default=1.0, ge=0, le=1)
    """1 is the lasso and 0 is ridge."""
    on: list[str] | None = Field(default=None, min_length=1, max_length=limits.COEFFICIENTS)
    """Coefficients or parameters. Unless given, `slopes`: all in a GLM formula or a submodel but the intercepts."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.price is None) == (self.budget is None):
            raise ValueError("give either `price` or `budget`")
        return self


class FitRequest(OneModelRequest):
    level: Level = 0.95
    inference: Inference = "auto"
    penalty: Penalty | None = None
    matrices: bool | None = None
    """Whether to give `vcov` and `correlation`. Unless given, they come with up to 200 coefficients."""

    def needs_likelihood(self) -> bool:
        return self.penalty is not None


class PenaltyReport(Output):
    price: Number
    """As given, or the one that matches the budget. It is null for a ridge budget of 0."""
    budget: Number
    alpha: float
    on: list[str]
    size: Number
    """Σ [α |β| + (1 − α) β²] at the estimates."""
    objective: Number
    """NLL + price × size."""


class Coefficient(Output):
    name: str
    status: CoefficientStatus
    """Why a number is null, when it is anything but `estimated`."""
    estimate: Number = None
    se: Number = None
    """From the observed information; under t, as `lm` and `nls` give it."""
    wald_lower: Number = None
    """Under t, the SD has its exact chi-square limits here."""
    wald_upper: Number = None
    r_laplace_estimate: Number = None
    """Under quadrature, the estimate that glmmTMB gives."""
    r_glm_se: Number = None
    """For a GLM, the standard error that R's `lm`, `glm` or `glm.nb` prints."""
    statistic: Number = None
    """estimate / se. It is null where 0 is no hypothesis, as for an SD, and so are `df` and `p_value`."""
    df: int | float | None = None
    """Of t; in a linear mixed model, Satterthwaite's. Null for z."""
    p_value: Number = None
    """Two-sided."""


class Optimum(Output):
    loglik: Number
    estimates: dict[str, Number]


class GroupEffects(Output):
    """One column of a random term, such as the intercept by site, with each group's effect as R's `ranef` gives it."""

    name: str
    """As its SD's, without `sd_`: `(Intercept)|site`."""
    group: str
    count: int
    """The number of groups."""
    levels: list[str]
    effects: list[Number]
    """The conditional modes, on the scale of the parameter's link."""
    sds: list[Number]
    """Their conditional SDs, with the coefficients at their estimates."""


class FitResult(FittedResult):
    name: str
    distribution: str
    converged: bool
    """True only at a finite maximum of the likelihood."""
    status: FitStatus
    """`limit`: the log-likelihood has reached its supremum, but some estimate is infinite."""
    loglik: Number
    """Null for a quasi family, as are the criteria."""
    k: int
    n: int
    aic: Number = None
    """Null for a penalised fit, as are the other criteria and the standard errors."""
    aicc: Number = None
    bic: Number = None
    level: float
    inference: InferenceUsed | None = "asymptotic"
    """Null for a penalised fit."""
    coefficients: list[Coefficient]
    vcov: list[list[Number]] = []
    """Rows and columns follow `coefficients`. Empty without `matrices`, as is `correlation`."""
    correlation: list[list[Number]] = []
    c_hat: Number = None
    """Pearson's dispersion, for counts. A quasi family's variances are multiplied by it."""
    deviance_explained: Number = None
    """The share of a constant mean's deviance that the model removes. For a normal model it is R²."""
    r2_marginal: Number = None
    """With random effects, the share of the variance that the fixed effects explain, on the link's scale."""
    r2_conditional: Number = None
    """The same for the fixed and the random effects together."""
    reference_levels: dict[str, str]
    success_level: str | None
    """The level of a text response that counts as a success."""
    other_optima: list[Optimum] = []
    """Other local maxima, best first. The first may be as good as the one reported."""
    penalty: PenaltyReport | None = None
    nodes: int | None = None
    """Of the quadrature, for each of a group's effects."""
    reml: bool = False
    """Whether `loglik` is the restricted one."""
    groups: dict[str, int] = {}
    """The number of levels of each grouping."""
    random_effects: list[GroupEffects] = []
    r_laplace_loglik: Number = None
    """Under quadrature, the maximum that glmmTMB reports, by Laplace's approximation."""
    r_lm_sigma: Number = None
    """For a normal model, the residual standard error with divisor n − p."""
    r_glm_aic: Number = None
    """For a gamma GLM, the AIC that R's `glm` prints, with the shape not at its maximum."""
