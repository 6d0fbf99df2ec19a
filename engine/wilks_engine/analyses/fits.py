"""The analysis behind `/v1/fits`."""

from typing import Any

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference import criteria
from wilks_engine.inference.coefficient_table import coefficient_table
from wilks_engine.inference.explained import deviance_explained, mixed_r_squared
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.notices import fit_notices
from wilks_engine.inference.overdispersion import dispersion, overdispersion_notices
from wilks_engine.inference.r_conventions import as_in_r
from wilks_engine.inference.reference import Reference, inference_used, wald_reference
from wilks_engine.inference.small_samples import narrow_interval_notices
from wilks_engine.linear_algebra import norms
from wilks_engine.model.binding import bind_request
from wilks_engine.model.mixed.effects import group_effects
from wilks_engine.progress import Progress
from wilks_engine.table import Tables
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.fits import FitRequest, FitResult, Optimum


def run_fit(request: FitRequest, tables: Tables, progress: Progress) -> FitResult:
    """One model's maximum likelihood estimates, Wald intervals and information criteria. As bbmle's `mle2`."""
    (model,), notices = bind_request(request, tables["data"])
    progress(0.1)
    fit = maximise(model)
    progress(0.9)
    n, loglik, in_r = model.likelihood.n, fit.reported_loglik if fit.reached_supremum else np.nan, as_in_r(fit)
    pearson, reference = dispersion(fit), wald_reference(fit, request.inference)
    notices += fit_notices(fit) + narrow_interval_notices(reference) + overdispersion_notices(fit, pearson)
    if n <= fit.k + 1 and not model.distribution.is_quasi:
        message = f"AICc is undefined, since it needs n > k + 1, and n is {n} with k = {fit.k}."
        notices.append(Notice(code="criterion_undefined", message=message))
    scores = criteria.all_criteria(np.array(loglik), np.array(fit.k), n, np.nan)
    marginal, conditional = mixed_r_squared(fit)
    wanted = len(model.slots) <= limits.MATRIX_COEFFICIENTS if request.matrices is None else request.matrices
    if not wanted and request.matrices is None:
        message = (
            f"With {len(model.slots):,} coefficients, `vcov` and `correlation` are left out for their size. "
            "Ask for them with `matrices`."
        )
        notices.append(Notice(code="matrices_left_out", message=message))
    covariance, correlation = _matrices(reference) if wanted else np.empty((2, 0, 0))
    return FitResult(
        name=model.name,
        distribution=model.distribution.name,
        converged=fit.status == "optimum",
        status=fit.status,
        loglik=fit.reported_loglik,
        k=fit.k,
        n=n,
        aic=float(scores["aic"]),
        aicc=float(scores["aicc"]),
        bic=float(scores["bic"]),
        level=request.level,
        inference=inference_used([reference]),
        coefficients=coefficient_table(reference, request.level, in_r.se),
        vcov=covariance.tolist(),
        correlation=correlation.tolist(),
        c_hat=pearson.c_hat if pearson else fit.model.spec.dispersion,
        deviance_explained=deviance_explained(fit),
        r2_marginal=marginal,
        r2_conditional=conditional,
        reference_levels=model.reference_levels(),
        success_level=model.success_level,
        other_optima=[
            Optimum(loglik=other, estimates=dict(zip(model.names, theta.tolist(), strict=True)))
            for other, theta in (*fit.equal, *fit.others)
        ],
        r_lm_sigma=in_r.sigma,
        r_glm_aic=in_r.gamma_aic,
        warnings=notices,
        **random_fields(fit),
    )


def random_fields(fit: Fit) -> dict[str, Any]:
    """What a result says of a fit's random effects, if it has any."""
    model, laplace = fit.model, fit.laplace
    if (likelihood := model.mixed) is None:
        return {}
    return {
        "integration": likelihood.integration,
        "nodes": likelihood.integrand.order if likelihood.by_quadrature else None,
        "reml": model.spec.reml,
        "groups": {each.grouping.name: each.grouping.count for each in model.random},
        "random_effects": group_effects(likelihood, model.random, fit.theta) if fit.reached_supremum else [],
        "r_laplace_loglik": laplace.loglik if laplace and laplace.reached_supremum else None,
    }


def _matrices(reference: Reference) -> Array:
    """The covariances and the correlations of all listed coefficients, with NaN for each that has no standard error."""
    fit, root = reference.fit, reference.covariance_root[reference.fit.regular]
    listed = np.flatnonzero([slot.index is not None for slot in fit.model.slots])[fit.regular]
    matrices, standardised = np.full((2, *[len(fit.model.slots)] * 2), np.nan), root / norms(root)[:, None]
    matrices[np.ix_(np.arange(2), listed, listed)] = root @ root.T, np.clip(standardised @ standardised.T, -1, 1)
    return matrices
