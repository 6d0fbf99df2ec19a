"""The analysis behind `/v1/fits` when it has a `penalty`."""

from dataclasses import replace

import numpy as np

from wilks_engine.analyses.fits import random_fields, run_fit
from wilks_engine.arrays import Array
from wilks_engine.inference.diagnosis import diagnose
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximum_if_any
from wilks_engine.inference.notices import fit_notices
from wilks_engine.model.binding import BoundModel, bind_request, require_ml
from wilks_engine.model.quantities import coefficient_indices
from wilks_engine.progress import Progress
from wilks_engine.selection.model_space import model_terms
from wilks_engine.selection.penalties import Penalty, Solution, at_price, within_budget
from wilks_engine.table import Tables
from wilks_schemas.fits import Coefficient, FitRequest, FitResult, PenaltyReport
from wilks_schemas.problems import Refusal, within

_PROHIBITIVE = 1e200
"""A price that no gain in likelihood can pay, which stands for a budget of 0."""


def run_any_fit(request: FitRequest, tables: Tables, progress: Progress) -> FitResult:
    """A maximum likelihood fit; or with a `penalty`, the minimum of NLL + price × P or of NLL within a budget for P."""
    if (asked := request.penalty) is None:
        return run_fit(request, tables, progress)
    (model,), notices = bind_request(request, tables["data"], keep_aliased=True)
    likelihood, unpenalised = model.likelihood, None
    penalty = Penalty(_penalised(model, asked.on), asked.alpha, asked.price or 0.0)
    require_ml(model, "A penalty")
    if len(model.names) < likelihood.n:
        unpenalised = maximum_if_any(model)
        model = unpenalised.model if unpenalised else model
        likelihood = model.likelihood
    progress(0.3)
    if asked.budget == 0:
        found = at_price(model, replace(penalty, alpha=1.0, price=_PROHIBITIVE), None)
        slope = np.abs(likelihood.derivatives(found.end.theta, np.zeros(1, bool)).gradient[0] * penalty.on).max()
        found = found._replace(price=np.divide(slope, asked.alpha))
    elif asked.budget is None:
        found = at_price(model, penalty, unpenalised)
    else:
        found = within_budget(model, penalty, asked.budget, unpenalised)
    theta, size = found.end.theta, float(penalty.size(found.end.theta)[0])
    if found.end.value[0] == np.inf or (asked.budget == 0 and size):
        detail = "No coefficients were found that both meet the penalty and make the data possible."
        raise Refusal("no_valid_start", detail, "Raise the budget, or penalise other coefficients.", field="penalty")
    fit = _diagnosed(model, found)
    values, loglik = np.where(found.active, fit.estimates, 0.0), float(likelihood.loglik_of(likelihood.value(theta))[0])
    states = ["penalised" if state == "estimated" else state for state in fit.states]
    return FitResult(
        name=model.name,
        distribution=model.distribution.name,
        converged=fit.status == "optimum",
        status=fit.status,
        loglik=None if fit.status == "perfect_fit" else loglik,
        k=int(found.active.sum()),
        n=likelihood.n,
        level=request.level,
        inference=None,
        coefficients=[
            Coefficient(name=slot.name, status="fixed", estimate=slot.options.fixed)
            if slot.index is None
            else Coefficient.model_validate(
                {"name": slot.name, "status": states[slot.index], "estimate": values[slot.index]}
            )
            for slot in model.slots
        ],
        reference_levels=model.reference_levels(),
        success_level=model.success_level,
        penalty=PenaltyReport(
            price=max(found.price, 0.0),
            budget=_budget_of(size, asked.alpha) if asked.budget is None else asked.budget,
            alpha=asked.alpha,
            on=[name for name, chosen in zip(model.names, penalty.on, strict=True) if chosen],
            size=size,
            objective=(found.price * size if size else 0.0) - loglik,
        ),
        warnings=notices + fit_notices(fit),
        **random_fields(fit),
    )


def _penalised(model: BoundModel, names: list[str] | None) -> Array:
    on = np.zeros(len(model.names), bool)
    for at, name in enumerate(["slopes"] if names is None else names):
        with within(f"penalty.on[{at}]"):
            if name == "slopes" and name not in model.names:
                on[[index for term in model_terms(model) for index in term.coefficients]] = True
            else:
                on[coefficient_indices(model, name)] = True
    if not on.any():
        hint = f"Name the coefficients to penalise, such as `{(model.names or ['b'])[0]}`, in the penalty's `on`."
        raise Refusal("invalid_request", "The model has no slopes of a GLM or of a submodel.", hint, field="penalty.on")
    return on


def _diagnosed(model: BoundModel, found: Solution) -> Fit:
    """A coefficient that rests at 0 is held there, and is no fault."""
    held = ~found.active | model.structure.stepped
    fit = diagnose(model, found.end, held, found.objective)
    states = (state if active else "estimated" for state, active in zip(fit.states, found.active, strict=True))
    return replace(fit, states=tuple(states), k=len(fit.theta))


def _budget_of(size: float, alpha: float) -> float:
    """The t with α t + (1 − α) t² = size."""
    return float(2 * size / (alpha + np.sqrt(alpha**2 + 4 * (1 - alpha) * size))) if size else 0.0
