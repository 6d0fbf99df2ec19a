"""The analysis behind `/v1/profiles`."""

import numpy as np

from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.notices import fit_notices
from wilks_engine.inference.overdispersion import dispersion, overdispersion_notices
from wilks_engine.inference.profile.constrained_fit import ConstrainedFitter
from wilks_engine.inference.profile.invariance import profile_by_invariance, sd_profile
from wilks_engine.inference.profile.ranges import other_peak_notices, read_ranges, spanning
from wilks_engine.inference.profile.trace import Profile
from wilks_engine.inference.reference import Reference, inference_used, reference_of
from wilks_engine.inference.small_samples import narrow_interval_notices
from wilks_engine.linear_algebra import norms
from wilks_engine.model.binding import bind_request, integration_of
from wilks_engine.model.quantities import Quantity, read_quantities
from wilks_engine.phrases import quoted
from wilks_engine.progress import Progress, portion
from wilks_engine.table import Tables
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.problems import Refusal
from wilks_schemas.profiles import Curve, CurvePoint, ProfileInterval, ProfileRequest, ProfileResult

_PIECES = 4


def run_profile(request: ProfileRequest, tables: Tables, progress: Progress) -> ProfileResult:
    """Each interval holds the values whose profile is within a cutoff of the best. As `confint` of `nls` and bbmle."""
    (model,), notices = bind_request(request, tables["data"])
    quantities = read_quantities(model, request.parameters, request.derived)
    if len(quantities) > limits.PROFILES:
        detail = f"That is {len(quantities):,} profiles; the limit is {limits.PROFILES}."
        raise Refusal("limit_exceeded", detail, "Name the ones you need in `parameters`.", field="parameters")
    ranges, fit = read_ranges(model, quantities, request.ranges), maximise(model)
    rise = reference_of(fit, request.inference).cutoff(request.level)
    traced = 0.5 if ranges else 1.0
    fit, profiles, restarts = profile_by_invariance(fit, quantities, rise, _PIECES, portion(progress, 0.1, traced))
    reference, intervals = reference_of(fit, request.inference), []
    for at, quantity in enumerate(quantities):
        exact = reference.sd and sd_profile(fit, reference.sd, quantity, request.level)
        profiles[at] = exact or profiles[at]
        row = interval(reference, quantity, profiles[at], request.level)
        exactly = {"method": "chisq", "wald_lower": row.lower, "wald_upper": row.upper}
        intervals.append(row.model_copy(update=exactly) if exact else row)
    curves, fitter, stops = [], ConstrainedFitter(fit), np.linspace(traced, 1, len(quantities) + 1).tolist()
    for at, (quantity, profile, row) in enumerate(zip(quantities, profiles, intervals, strict=True)):
        if chosen := quantity.name in ranges and fit.reached_supremum:
            profile = spanning(fitter, quantity, profile, ranges[quantity.name], portion(progress, *stops[at : at + 2]))
            notices += other_peak_notices(quantity, profiles[at], profile, fit.value + rise) * (row.method != "chisq")
        curves.append(_curve(fit, profile, row, rise, whole=chosen))
    notices += fit_notices(fit) + narrow_interval_notices(reference)
    notices += overdispersion_notices(fit, dispersion(fit)) + restarts
    return ProfileResult(
        name=model.name,
        level=request.level,
        inference=inference_used([reference]),
        integration=integration_of(model),
        loglik=fit.reported_loglik,
        cutoff=rise - fit.reported_loglik,
        cutoff_delta=rise,
        restarted=bool(restarts),
        intervals=intervals,
        curves=curves,
        warnings=notices + limit_notices(quantities, profiles) + _other_sign_notices(fit, quantities, profiles, rise),
    )


def estimate_and_se(reference: Reference, quantity: Quantity) -> tuple[float, float]:
    """By the delta method. A function of an infinite estimate has its limit, if it has one, and no SE."""
    fit = reference.fit
    gradient, used = quantity.gradient(fit.theta[None])[0], list(quantity.used)
    se = norms(gradient[used] @ reference.covariance_root[used]) if fit.regular[used].all() else np.nan
    return float(quantity.value(fit.limiting_estimates[None])[0]), float(se)


def interval(reference: Reference, quantity: Quantity, profile: Profile, level: float) -> ProfileInterval:
    """One row of the result: the profile limits of a quantity, beside its Wald limits."""
    fit, (lower, upper), (estimate, se) = reference.fit, profile.ends, estimate_and_se(reference, quantity)
    if np.isnan(estimate) and quantity.tape and fit.status == "optimum" and "found" in (lower.status, upper.status):
        # The data can determine a combination, such as a * b, of coefficients that lie on a ridge.
        value, gradient = quantity.value(fit.theta[None]), quantity.gradient(fit.theta[None])
        estimate, se = float(value[0]), float(norms(gradient[0] @ reference.covariance_root))
    reach = reference.quantile(level) * se
    return ProfileInterval(
        name=quantity.name,
        estimate=estimate,
        lower=lower.limit,
        upper=upper.limit,
        lower_status=lower.status,
        upper_status=upper.status,
        se=se,
        wald_lower=estimate - reach,
        wald_upper=estimate + reach,
    )


def limit_notices(quantities: list[Quantity], profiles: list[Profile]) -> list[Notice]:
    """Warnings for the limits that are not plain crossings of the cutoff."""

    def having(status: str) -> list[str]:
        return [q.name for q, p in zip(quantities, profiles, strict=True) if any(e.status == status for e in p.ends)]

    notices = []
    if names := having("unbounded"):
        message = f"The data set no limit on one side, or both, of {quoted(names)}: the profile stays under the cutoff."
        notices.append(Notice(code="open_interval", message=message))
    if names := having("failed"):
        message = f"The profile of {quoted(names)} could not be followed to the cutoff. "
        message += "Try centred predictors, bounds, or /v1/bootstraps."
        notices.append(Notice(code="profile_failed", message=message))
    if names := [quantity.name for quantity, profile in zip(quantities, profiles, strict=True) if profile.has_gaps]:
        message = (
            f"The profile of {quoted(names)} dips under the cutoff in separate places. The limits are the outermost, "
            "so some values between them are ruled out."
        )
        notices.append(Notice(code="interval_has_gaps", message=message))
    return notices


def _other_sign_notices(fit: Fit, quantities: list[Quantity], profiles: list[Profile], rise: float) -> list[Notice]:
    """For coefficients that leave by one infinity and return from the other, as a half-saturation constant can."""
    likelihood, names = fit.model.likelihood, []
    for quantity, profile in zip(quantities, profiles, strict=True):
        far = [end.last.theta for end in profile.ends if end.status == "unbounded"]
        if quantity.index is None or len(far) != 1:
            continue
        mirrored = np.where(np.abs(far[0]) > 10 * np.abs(fit.theta), -far[0], far[0])
        allowed = np.all((mirrored >= likelihood.space.lower) & (mirrored <= likelihood.space.upper))
        flipped = mirrored[quantity.index] != far[0][quantity.index]
        if allowed and flipped and likelihood.value(mirrored[None])[0] < fit.value + rise:
            names.append(quantity.name)
    message = (
        f"For {quoted(names)}, large values of the other sign are under the cutoff too, though the interval is only "
        "the piece that holds the estimate. If one sign is meaningless, set a bound at 0."
    )
    return [Notice(code="open_interval", message=message)] if names else []


def _wald_rise(row: ProfileInterval, value: float, cutoff: float) -> float | None:
    """The parabola that meets the cutoff at the Wald limits. For z it is (value − estimate)² / (2 se²)."""
    if row.estimate is None or row.wald_upper is None or row.wald_upper == row.estimate:
        return None
    return cutoff * float(np.square((value - row.estimate) / (row.wald_upper - row.estimate)))


def _curve(fit: Fit, profile: Profile, row: ProfileInterval, rise: float, *, whole: bool) -> Curve:
    kept: list[CurvePoint] = []
    exact = row.method == "chisq"
    ceiling = np.inf if exact or whole else fit.value + 4 * rise + 1
    points = [point for point in profile.points() if np.isfinite(point.x) and point.value < ceiling]
    for at, point in enumerate(points):
        # Root finding leaves a cluster at each limit, of which the point nearest the cutoff is enough.
        others = [other for other in points[max(at - 1, 0) : at + 2] if other is not point]
        gap = abs(point.value - fit.value - rise)
        if not exact and gap < 0.05 * rise and any(abs(other.value - fit.value - rise) < gap for other in others):
            continue
        quadratic = None if exact else _wald_rise(row, point.x, rise)
        delta = max(point.value - fit.value, 0.0)
        kept.append(CurvePoint(value=point.x, nll=delta - fit.reported_loglik, delta=delta, quadratic=quadratic))
    return Curve(name=row.name, points=kept)
