"""Finds a model's maximum likelihood, with or without starting values."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.formula.design import finite_numbers
from wilks_engine.inference.breakpoints import refine_at_kinks
from wilks_engine.inference.diagnosis import diagnose, has_spike, is_perfect, ordinary_values
from wilks_engine.inference.equal_optima import by_preference, is_rearrangement, relabelled
from wilks_engine.inference.fit import Fit, OtherOptimum, better_of
from wilks_engine.inference.mixed_fit import maximise_mixed
from wilks_engine.inference.quasi import with_dispersion
from wilks_engine.inference.search import SCOUTING, SEED, equal_values, explore, promising, scout, screening_sample
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.likelihood import Likelihood, by_row
from wilks_engine.model.rows import data_parts
from wilks_engine.optimise.minimise import Minimum, minimise
from wilks_engine.optimise.multistart import Start, multistart
from wilks_engine.optimise.newton import Settings
from wilks_engine.optimise.recession import is_isolated
from wilks_engine.tolerances import IMPROVEMENT, RANK, SAME_OPTIMUM
from wilks_schemas.fits import Coefficient
from wilks_schemas.problems import Refusal, within

_OTHERS_REPORTED = 5
_FINALISTS = (12, 4)
"""How many distinct ends of the search are taken to convergence: on small data, and after a sample of large data."""
_IN_CONTENTION = 1.0
"""A search that is still crawling has seldom more log-likelihood to gain than this."""
_DISPERSIONS_TRIED = 8
_CONTENDERS = 3
"""How many of those are judged, since one that stalled in a valley may yet lead lower than the best."""


def maximise(model: BoundModel, starts: Sequence[Array] = (), *, brief: bool = False) -> Fit:
    """`starts` are further batches of points to begin from, such as the estimates of a simpler model.

    They and the user's own starts are followed beside the search, which they do not change, so they can only help.
    A `brief` search is for a fit that is itself only a start.
    """
    fit = _maximum(model, np.vstack([np.empty((0, model.likelihood.space.size)), *starts]), brief)
    if model.distribution.is_quasi and model.spec.dispersion is None:
        return with_dispersion(fit, lambda scaled, start: _maximum(scaled, start, brief))
    if model.spec.statement.densities and (fault := _fault_of_density(fit.model, fit.theta)):
        raise fault
    return fit


def maximum_if_any(model: BoundModel) -> Fit | None:
    """For a method that can do without one. A density that is no density is refused all the same."""
    try:
        return maximise(model)
    except Refusal as refusal:
        if refusal.problem.code == "not_normalised":
            raise
        return None


def _maximum(model: BoundModel, known: Array, brief: bool) -> Fit:
    at_limit = None
    if model.mixed:
        return maximise_mixed(model, model.mixed, maximise(model.pooled, brief=model.structure.linear_predictor), known)
    if model.structure.generalised_linear or not model.names:
        direct = _direct(model, known)
        if direct.value[0] < np.inf:
            fit = diagnose(model, direct, model.structure.kinked)
            if fit.regular.all() or fit.status == "perfect_fit" or (model.structure.concave and fit.reached_supremum):
                return fit
            if fit.reached_supremum and (dispersions := _plain_dispersions(model)) is not None:
                return fit if fit.regular[dispersions].all() else _across_dispersions(fit, dispersions)
            known, at_limit = np.vstack([fit.theta, known]), fit if fit.status == "limit" else None
    if not model.names or not np.any((found := _searched(model, known, brief)).value < np.inf):
        raise _no_valid_start(model)
    if model.spec.statement.densities and np.ptp(found.value) > SAME_OPTIMUM:
        # An expression may be a density only for some values, as it is for `lgamma(shape)` above 0.
        proper = _from_first_density(model, found) or _from_first_density(
            model, _searched(model, known, brief, every_end=True)
        )
        if proper and proper is not found:
            found, at_limit = proper, None
    # A search that only goes further towards the same limit has derivatives that say less about the way there.
    fit = better_of(at_limit, _best_fit(model, found)) if at_limit else _best_fit(model, found)
    if fit.status == "perfect_fit" and model.distribution.has_like_components:
        # Spikes outshine the search's other ends, so those that were still on their way to an optimum were dropped.
        fit = _best_fit(model, found := _searched(model, known, brief, every_end=True))
    return replace(fit, others=_lesser_optima(model.likelihood, found, fit), equal=_equal_optima(found, fit))


def resume(model: BoundModel, coefficients: Sequence[Coefficient]) -> Fit:
    """The fit that gave these coefficients. It needs no search, unless some of them have no estimate."""
    known = {row.name: row for row in coefficients if row.status in ("estimated", "not_smooth")}
    if model.mixed or model.distribution.is_quasi or not model.names or not known.keys() >= set(model.names):
        return maximise(model)
    theta = np.array([[known[name].estimate for name in model.names]], float)
    unsmooth = np.array([known[name].status == "not_smooth" for name in model.names])
    fit = diagnose(model, minimise(model.likelihood, theta, ~unsmooth, Settings(exact=True)), unsmooth)
    return fit if fit.status == "optimum" else maximise(model)


def _fault_of_density(model: BoundModel, theta: Array) -> Refusal | None:
    try:
        with within(model.field):
            model.distribution.check(model.likelihood.observed, model.likelihood.arguments(theta[None]))
    except Refusal as refusal:
        return refusal
    return None


def _from_first_density(model: BoundModel, found: Minimum) -> Minimum | None:
    """Without the leading optima at which the user's expression is no density, or a spike. None if that is all."""
    for at, theta in enumerate(found.theta):
        if not (has_spike(model.likelihood, theta[None]) or _fault_of_density(model, theta)):
            return found.select(np.arange(at, len(found.value))) if at else found
    return None


def _has_own_start(model: BoundModel) -> bool:
    return any(options.start is not None for options in model.spec.parameters.values())


def _direct(model: BoundModel, known: Array) -> Minimum:
    """For a model that one start should settle. A known start that does so makes the plain guess needless."""
    likelihood, structure = model.likelihood, model.structure
    others = [Start(at[None], always=True) for at in known]
    if _has_own_start(model):
        others.append(Start(likelihood.starts(1, np.random.default_rng(SEED), own=True), always=True))
    elif len(known) == 1 and (found := minimise(likelihood, known, None, Settings(exact=True))).settled()[0]:
        return found
    guess, solved = likelihood.starts(1, np.random.default_rng(SEED)), structure.separable and bool(model.names)
    if solved:
        guess = likelihood.project(guess, np.ones(guess.shape, bool))
    elif not structure.linear_predictor and len(structure.blocks) < len(model.names):
        # A curve such as a × x^b is first fitted to all rows alike, which is far quicker than by group from afar.
        intercepts = np.isin(np.arange(len(model.names)), [block.columns.start for block in structure.blocks])
        guess = minimise(likelihood, guess, intercepts, Settings(1.0, iterations=10, remedies=False)).theta
    return multistart(likelihood, Start(guess, Settings(exact=solved)), others)


def _plain_dispersions(model: BoundModel) -> Array | None:
    """The coefficients of the arguments after the first, if those have no submodels and share none with the first."""
    structure = model.structure
    dispersions = np.asarray(structure.enters[1:].any(axis=0))
    modelled = any(dispersions[block.columns.start] for block in structure.blocks if block.size > 1)
    return None if modelled or structure.enters[0, dispersions].any() else dispersions


def _across_dispersions(fit: Fit, dispersions: Array) -> Fit:
    """Given those, a generalised linear model has one optimum. So only they need other starts, to leave a plateau."""
    model = fit.model
    drawn = model.likelihood.starts(_DISPERSIONS_TRIED, np.random.default_rng(SEED))
    found = multistart(model.likelihood, Start(np.where(dispersions, drawn, fit.theta)[:, None], SCOUTING))
    if not found.value[0] < fit.value - SAME_OPTIMUM:
        return fit
    return better_of(fit, diagnose(model, minimise(model.likelihood, found.theta), model.structure.kinked))


def _searched(model: BoundModel, known: Array, brief: bool, *, every_end: bool = False) -> Minimum:
    """Optima of the whole data, best first. Of equals the one that the user's start led to comes first."""
    likelihood, rng = model.likelihood, np.random.default_rng(SEED)
    sample = screening_sample(likelihood)
    ends, most = explore(sample, brief=brief), _FINALISTS[sample is not likelihood]
    usual = sample.starts(1, rng)[0]
    groups = equal_values(ends.value)
    groups[:most] = [group[by_preference(model.structure, ends.theta[group], usual)] for group in groups[:most]]
    promises = (ends.value < ends.value.min() + _IN_CONTENTION) | ends.settled()
    chosen = [group[0] for group in groups if group is groups[0] or promises[group[0]]][:most]
    chosen = [group[0] for group in groups] if every_end else chosen
    chosen[1:1] = groups[0][~is_rearrangement(ends.theta[groups[0]], ends.theta[chosen[0]])][:1] if groups else ()
    starts = [ends.theta[chosen], *([scout(sample, known).theta] if len(known) else [])]
    if _has_own_start(model):
        own = sample.starts(32, rng, own=True)
        starts.insert(0, scout(sample, np.vstack([own[:1], promising(sample, own, 2, rng)])).theta)
    if sample is not likelihood:
        starts.append(known[:1])
        if not groups or likelihood.value(ends.theta[chosen[:1]])[0] == np.inf:
            # The sample's best optimum is impossible for some row outside it.
            starts.append(promising(likelihood, likelihood.starts(32, rng), 2, rng))
    points = np.vstack([*starts, *[usual] * (not groups)])
    bounded = _within_domain(
        likelihood, points[np.argmin(sample.value(points))] if likelihood.structure.domain else usual
    )
    found = minimise(bounded, bounded.space.clip(points), None, Settings(project=True))
    order = [group[np.lexsort([group, ~found.converged[group]])] for group in equal_values(found.value)]
    return found.select(np.concatenate(order)) if order else found


def _within_domain(likelihood: Likelihood, best: Array) -> Likelihood:
    """With the edges of the expression's domain as bounds, on which Newton's method can come to rest.

    Two negative factors also make a positive base, so an edge is left out if the `best` point so far is beyond it.
    """
    if likelihood.structure.domain is None:
        return likelihood
    lower, upper = likelihood.structure.domain
    beyond = ~np.isclose(best, np.clip(best, lower, upper), rtol=RANK, atol=RANK)
    lower, upper = np.where(beyond, -np.inf, lower), np.where(beyond, np.inf, upper)
    return likelihood.with_space(likelihood.space.within(lower, upper))


def _best_fit(model: BoundModel, found: Minimum) -> Fit:
    kinked, bounded = model.structure.kinked, _within_domain(model.likelihood, found.theta[0])

    def judged(at: int) -> Fit:
        return diagnose(model, relabelled(model, found.select([at])), kinked, bounded)

    fit = (
        diagnose(model, *refine_at_kinks(model, found.theta[0], np.random.default_rng(SEED)))
        if kinked.any()
        else judged(0)
    )
    # A likelihood with a spike on one row (a t whose scale shrinks to 0, say) is unbounded, but that is no estimate.
    if fit.status == "perfect_fit" and not model.structure.separable:
        converged = np.flatnonzero(found.converged).tolist()
        ends = (at for at in converged if not is_perfect(model.likelihood, found.select([at])))
        proper = map(judged, islice(ends, _CONTENDERS))
        return next((other for other in proper if other.reached_supremum), fit)
    if kinked.any():
        return fit
    for at in range(1, min(len(found.value), _CONTENDERS)):
        if not fit.reached_supremum or (
            not found.converged[at] and 10 * IMPROVEMENT < found.value[at] - fit.value < _IN_CONTENTION
        ):
            fit = better_of(fit, judged(at))
    if fit.mirrored is not None:
        mirrored = bounded.space.clip(fit.mirrored[None])
        if (end := minimise(bounded, mirrored, None, Settings(project=True))).value[0] < fit.value + IMPROVEMENT:
            fit = better_of(fit, diagnose(model, relabelled(model, end), kinked, bounded))
    return fit


def _lesser_optima(likelihood: Likelihood, found: Minimum, fit: Fit) -> tuple[OtherOptimum, ...]:
    """Other proper optima. A plateau is not one, and a curve with a pole among the data is of no interest."""
    lesser = found.settled() & (found.value > fit.value + IMPROVEMENT + 5 * found.noise)
    chosen = [group[0] for group in equal_values(np.where(lesser, found.value, np.inf))]
    ends = found.select([at for at in chosen if not likelihood.has_pole(found.theta[[at]])[0]])
    if not len(ends.value):
        return ()
    proper = is_isolated(likelihood, ends, lambda: ordinary_values(likelihood))
    pairs = zip(likelihood.loglik_of(ends.value[proper]).tolist(), ends.theta[proper], strict=True)
    return tuple(OtherOptimum(*pair) for pair in pairs)[:_OTHERS_REPORTED]


def _equal_optima(found: Minimum, fit: Fit) -> tuple[OtherOptimum, ...]:
    """One that differs in some parameter. A submodel's coefficients can differ by a symmetry of its link alone."""
    plain = [block.columns.start for block in fit.model.structure.blocks if block.design is None]
    equal = found.settled() & (np.abs(found.value - fit.value) < SAME_OPTIMUM) & fit.regular.all()
    theta = found.theta.copy()
    theta[equal] = fit.model.likelihood.in_order(theta[equal]) if equal.any() else theta[equal]
    found = replace(found, theta=theta)
    equal &= ~is_rearrangement(found.theta[:, plain], fit.theta[plain])
    equal &= np.any(np.abs(found.theta - fit.theta) > fit.se / 10, axis=1)
    return tuple(OtherOptimum(fit.loglik, theta) for theta in found.theta[equal][:1])


def _no_valid_start(model: BoundModel) -> Refusal:
    with within(f"{model.field}.formula"):
        for argument, _ in model.spec.statement.written.values():
            for part in data_parts(argument, model.unknowns):
                finite_numbers(part, model.data, model.rows)
    likelihood = model.likelihood
    points = likelihood.starts(16, np.random.default_rng(SEED))
    blocks = blocks_of(likelihood.rows, len(points))
    possible = [np.isfinite(by_row(likelihood.take(block), points)).any(axis=0) for block in blocks]
    never = (model.rows[~np.concatenate(possible)] + 1).tolist()
    return Refusal(
        "no_valid_start",
        "The data have likelihood 0 at every value of the parameters that was tried"
        + (f", because of row {never[0]}{' and others' if never[1:] else ''}." if never else "."),
        "Check that the model can give each observed value (a mean of 0 cannot give a positive count), and that "
        "the bounds allow it. Otherwise give a `start`.",
        field=f"{model.field}.formula",
        rows=never or None,
    )
