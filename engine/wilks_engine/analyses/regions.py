"""The analysis behind `/v1/regions`."""

from functools import partial

import numpy as np
from scipy import special

from wilks_engine.analyses.profiles import interval, limit_notices
from wilks_engine.arrays import Array
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.notices import fit_notices
from wilks_engine.inference.overdispersion import dispersion, overdispersion_notices
from wilks_engine.inference.profile.constrained_fit import ConstrainedFitter
from wilks_engine.inference.profile.intervals import profile_all
from wilks_engine.inference.profile.outline import trace_outline
from wilks_engine.inference.profile.ranges import read_ranges, spanning
from wilks_engine.inference.profile.surface import evaluations, grid_of, read_points, usual_range
from wilks_engine.inference.reference import Reference, inference_used, reference_of
from wilks_engine.model.binding import BoundModel, bind_request, integration_of
from wilks_engine.model.quantities import Quantity, coefficient, coefficient_index
from wilks_engine.phrases import counted, quoted
from wilks_engine.progress import Progress, portion
from wilks_engine.table import Tables
from wilks_schemas.base import Notice
from wilks_schemas.problems import Refusal, within
from wilks_schemas.profiles import Limits
from wilks_schemas.regions import RegionRequest, RegionResult

_CONTOURS = (0.5, 0.8, 0.99, 0.999)
_GRID_CELLS = 4_000_000
"""Grid points × rows, above which the default grid is coarser."""


def run_region(request: RegionRequest, tables: Tables, progress: Progress) -> RegionResult:
    """The region holds the pairs whose profile is within the cutoff for two coefficients of the best."""
    (model,), notices = bind_request(request, tables["data"])
    pair, given = _pair(model, request), read_points(model, request.points)
    ranges = read_ranges(model, pair, request.ranges)
    indices, fit = [quantity.used[0] for quantity in pair], maximise(model)
    first = reference_of(fit, request.inference)
    cutoff_at = partial(first.cutoff, count=2, with_sd=first.sd is not None and first.sd.index in indices)
    rise = cutoff_at(request.level)
    fit, profiles, restarts = profile_all(fit, pair, rise, 4, portion(progress, 0.0, 0.2))
    reference = reference_of(fit, request.inference)
    fitter, outline, grid = ConstrainedFitter(fit), None, None
    if pair and fit.reached_supremum:
        outline = trace_outline(fitter, pair, profiles, rise, portion(progress, 0.2, 0.4))
        usual = int(np.clip(np.sqrt(_GRID_CELLS / len(model.rows)), 11, 41))
        if size := usual if request.grid is None else request.grid:
            x, y = (
                np.linspace(*(ranges.get(each.name) or usual_range(fitter, each, profile, rise)), max(size, 2))
                for each, profile in zip(pair, profiles, strict=True)
            )
            spine = profiles[0]
            if pair[0].name in ranges:
                spine = spanning(fitter, pair[0], spine, ranges[pair[0].name], portion(progress, 0.4, 0.5))
            grid = grid_of(fitter, pair, spine, x, y, portion(progress, 0.5, 1.0))
    points = evaluations(fitter, reference, given, request.level)
    notices += fit_notices(fit) + overdispersion_notices(fit, dispersion(fit)) + restarts
    if missing := [point for point in points if point.nll is None]:
        message = (
            f"There is no log-likelihood at {counted(len(missing), 'point')} (first: {missing[0].name}). Either the "
            "data are impossible there, or no best value of the other coefficients was found."
        )
        notices.append(Notice(code="profile_failed", message=message))
    rows = [interval(reference, *parts, request.level) for parts in zip(pair, profiles, strict=True)]
    return RegionResult(
        name=model.name,
        level=request.level,
        inference=inference_used([reference]),
        integration=integration_of(model),
        loglik=fit.loglik,
        cutoff=rise - fit.loglik,
        cutoff_delta=rise,
        contours={f"{level:g}": cutoff_at(level) for level in _CONTOURS} if grid else {},
        restarted=bool(restarts),
        extent=[Limits(**row.model_dump(include=set(Limits.model_fields))) for row in rows],
        closed=outline.closed if outline else None,
        outline=outline.polygon.tolist() if outline else [],
        ellipse=_ellipse(reference, indices, request.level).tolist(),
        grid=grid,
        points=points,
        warnings=notices + limit_notices(pair, profiles),
    )


def _pair(model: BoundModel, request: RegionRequest) -> list[Quantity]:
    if request.parameters is None and (len(model.names) == 2 or request.points):
        return [coefficient(model, index) for index in range(2 * (len(model.names) == 2))]
    indices = []
    for at, name in enumerate(request.parameters or ()):
        with within(f"parameters[{at}]"):
            indices.append(coefficient_index(model, name))
    if len(set(indices)) < 2:
        hint = f"Choose from {quoted(model.names, 30)}." if len(model.names) > 1 else "For one, use /v1/profiles."
        raise Refusal("invalid_request", "A region needs two different coefficients.", hint, field="parameters")
    return [coefficient(model, index) for index in indices]


def _ellipse(reference: Reference, indices: list[int], level: float) -> Array:
    """Its squared radius, in standard errors, is χ²(2), or 2 F(2, n − p) for a normal model."""
    fit = reference.fit
    if not indices or not fit.regular[indices].all():
        return np.empty((0, 2))
    axes, lengths, _ = np.linalg.svd(reference.covariance_root[indices], full_matrices=False)
    angles = np.linspace(0, 2 * np.pi, 81)
    square = 2 * special.fdtri(2, reference.df, level) if reference.sd else special.chdtri(2, 1 - level)
    return np.asarray(fit.theta[indices] + np.sqrt(square) * np.c_[np.cos(angles), np.sin(angles)] * lengths @ axes.T)
