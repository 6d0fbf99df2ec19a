"""A model as users write it, and the requests that carry one or several."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from wilks_schemas import limits
from wilks_schemas.base import ANY_CASE, Input, Integration
from wilks_schemas.datasets import Data, InlineData

LinkName = Literal["identity", "log", "logit", "probit", "cloglog", "cauchit", "inverse", "sqrt", "1/mu^2"]
FamilyName = Literal[
    "gaussian",
    "poisson",
    "binomial",
    "negbin",
    "gamma",
    "lognormal",
    "exponential",
    "weibull",
    "beta",
    "student",
    "betabinomial",
    "geometric",
    "zipoisson",
    "zinegbin",
    "zibinomial",
    "nbinom1",
    "tweedie",
    "inverse_gaussian",
    "ordinal",
    "multinomial",
    "truncated_poisson",
    "truncated_negbin",
    "hurdle_poisson",
    "hurdle_negbin",
    "hurdle_gamma",
    "hurdle_lognormal",
    "quasipoisson",
    "quasibinomial",
]
Label = Annotated[str, Field(min_length=1, max_length=limits.FORMULA_CHARACTERS)]


class Parameter(Input):
    """What is known of one parameter, or of one coefficient. Values are on its own scale, not the link's."""

    formula: str | None = None
    """A linear submodel, such as `~ wave`."""
    link: Annotated[LinkName, ANY_CASE] | None = None
    """Unless given, identity; for a GLM family's own parameter, logit for `zprob` and log for the rest."""
    start: float | None = None
    lower: float | None = None
    upper: float | None = None
    fixed: float | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        lower = float("-inf") if self.lower is None else self.lower
        upper = float("inf") if self.upper is None else self.upper
        if lower >= upper:
            raise ValueError("lower must be below upper; use fixed to hold a parameter at one value")
        if any(value is not None and not lower <= value <= upper for value in (self.start, self.fixed)):
            raise ValueError("start and fixed must lie between lower and upper")
        if self.fixed is not None and (self.formula or self.link):
            raise ValueError("a fixed parameter cannot have a formula or a link")
        return self


class Model(Input):
    """A likelihood written out, or a GLM formula with its family."""

    name: Label | None = None
    """Unless given, the formula; or where several models have one formula, whatever sets this one apart."""
    formula: str
    """One statement or several, on lines of their own: `y ~ dpois(a * x^b)`, `log(a) ~ group`, `0 < b < 5`."""
    family: Annotated[FamilyName, ANY_CASE] | None = None
    """For a GLM formula; `gaussian` unless given."""
    link: Annotated[LinkName, ANY_CASE] | None = None
    parameters: dict[str, Parameter] = Field(default_factory=dict, max_length=limits.COEFFICIENTS)
    priors: dict[str, str] = Field(default_factory=dict, max_length=limits.COEFFICIENTS)
    """For the Bayesian routes, by parameter or coefficient: `{"b": "normal(0, 5)"}`. Other routes warn of them."""
    frequencies: str | None = None
    """A column that says how many times each row was seen."""
    precisions: str | None = None
    """The weights of R's `lm`: a column, or an expression such as `1 / se^2`, that divides each row's variance."""
    weights: str | None = None
    """The same as `frequencies`. It is refused on a GLM with a dispersion, where R means precisions."""
    right_censored: str | None = None
    """A condition that holds where the true value is at least the one recorded."""
    left_censored: str | None = None
    """A condition that holds where the true value is at most the one recorded."""
    reml: bool | None = None
    """Restricted maximum likelihood, for a linear normal model. Unless given, only terms and means use it."""


def _from_formula(value: Any) -> Any:
    return {"formula": value} if isinstance(value, str) else value


ModelOrFormula = Annotated[Model, BeforeValidator(_from_formula, json_schema_input_type=Model | str)]
Models = Annotated[list[ModelOrFormula], Field(min_length=1, max_length=limits.MODELS)]


class Request(Input):
    """What every analysis takes."""

    uses_priors: ClassVar[bool] = False

    data: Data
    subset: str | None = None
    """A condition on rows, such as `dbh > 5`."""

    def datasets(self) -> dict[str, str | InlineData]:
        """The data that the request reads, by the field that names each."""
        return {"data": self.data}

    def located_models(self) -> dict[str, Model]:
        """The request's models, by the field that holds each."""
        raise NotImplementedError

    def needs_instructor(self) -> bool:
        """Whether it runs code of the caller's own."""
        return False

    def resamples(self) -> bool:
        """Whether it asks for many simulated datasets to be refitted, which is seldom quick."""
        return False

    def expressions(self) -> dict[str, str]:
        """Its other expressions, by the field that holds each."""
        return {} if self.subset is None else {"subset": self.subset}


class FittingRequest(Request):
    """What every analysis of models takes."""

    integration: Integration = "auto"

    def needs_likelihood(self) -> bool:
        """Whether a mean and a variance are not enough, so that a quasi family is refused."""
        return True


class OneModelRequest(FittingRequest):
    model: ModelOrFormula

    def located_models(self) -> dict[str, Model]:
        return {"model": self.model}


class ManyModelsRequest(FittingRequest):
    models: Models

    def located_models(self) -> dict[str, Model]:
        return {f"models[{index}]": model for index, model in enumerate(self.models)}
