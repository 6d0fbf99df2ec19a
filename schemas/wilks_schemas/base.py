"""What all requests and results share."""

import math
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from wilks_schemas import limits


def _defined(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


Number = Annotated[float | None, AfterValidator(_defined)]
"""A computed number. NaN and infinity become null, since JSON holds neither."""

Cell = float | str | bool | None
"""One value of a column."""

ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
"""For a choice of words, so that `AICc` and `Gamma` read as R spells them."""

Level = Annotated[float, Field(ge=0.01, le=0.999999, description="The confidence level of intervals.")]

Inference = Annotated[
    Literal["auto", "asymptotic"],
    ANY_CASE,
    Field(description="`auto` gives t and F to normal and quasi models. `asymptotic` gives them z and chi-square."),
]
InferenceUsed = Annotated[
    Literal["finite_sample", "asymptotic"],
    Field(description="`finite_sample` is t and F for each model that has them. `asymptotic` is z and chi-square."),
]

Integration = Annotated[
    Literal["auto", "laplace"],
    ANY_CASE,
    Field(description="For random effects. `auto` takes the most accurate integral, and `laplace` glmmTMB's."),
]
IntegrationUsed = Annotated[
    Literal["exact", "quadrature", "laplace"],
    Field(description="How the random effects were integrated out. Null if there are none."),
]
Seed = Annotated[int | None, Field(ge=0, lt=2**31, description="Repeats a random result. Drawn afresh unless given.")]
Replicates = Annotated[int, Field(ge=19, le=limits.REPLICATES, description="How many datasets to simulate.")]

WarningCode = Literal[
    "aliased_columns",
    "criterion_undefined",
    "default_argument",
    "default_prior",
    "diagram_contradicted",
    "diagram_mismatch",
    "doubtful_column",
    "estimate_on_bound",
    "excess_zeros",
    "extrapolation",
    "few_groups",
    "fit_restarted",
    "fold_failed",
    "high_pareto_k",
    "idle_power",
    "impossible_model",
    "infinite_estimate",
    "interaction_averaged",
    "interval_has_gaps",
    "layout",
    "lenient_question",
    "level_dropped",
    "level_order",
    "list_cut",
    "multiple_optima",
    "nested_factors",
    "matrices_left_out",
    "no_eligible_model",
    "not_converged",
    "not_estimable",
    "not_identifiable",
    "not_smooth",
    "open_interval",
    "out_of_range",
    "overdispersion",
    "path_cut_short",
    "perfect_fit",
    "poor_fit",
    "poor_sampling",
    "priors_unused",
    "profile_failed",
    "refits_failed",
    "response_transformed",
    "rough_integral",
    "rough_marginal",
    "rows_dropped",
    "selection_bias",
    "small_component",
    "small_sample",
    "terms_left_out",
    "test_unavailable",
    "too_close_to_call",
    "unchecked_program",
    "underdispersion",
    "undetermined_prediction",
    "uninformative_parameter",
]


class Input(BaseModel):
    """Part of a request. Unknown fields are refused, so a misspelt option is never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


class Output(BaseModel):
    """Part of a reply."""

    model_config = ConfigDict(
        frozen=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class Notice(Output):
    """Something that the reader of a result should know."""

    code: WarningCode
    message: str
    model: str | None = None
    """The model that it concerns, when there are several."""


class Result(Output):
    warnings: list[Notice]
    draws_csv: SkipJsonSchema[str | None] = Field(default=None, exclude=True, repr=False)
    """Posterior draws, which are stored beside the result and fetched apart from it."""


class FittedResult(Result):
    """That of an analysis which maximises likelihoods."""

    integration: IntegrationUsed | None = None
