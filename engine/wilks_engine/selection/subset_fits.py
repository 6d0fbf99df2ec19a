"""Fits subsets of one model: together as zeros in its coefficients where that is the same thing, or else one by one."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.batches import NEAR, BatchFits, fit_batch
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.normal_models import linear_model_sd
from wilks_engine.inference.reference import reference_of
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.optimise.minimise import minimise
from wilks_engine.optimise.recession import UNDETERMINED
from wilks_engine.optimise.restricted import Restricted, restricted_minima
from wilks_engine.selection.model_space import ModelSpace
from wilks_schemas.problems import Refusal

_SUBSETS_PER_PARENT = 32
"""About so many start from one larger fit, so that those fits are a small part of the work."""


@dataclass(frozen=True)
class SubsetFits:
    """The maximum likelihood fits of some subsets, with a row for each."""

    loglik: Array
    """NaN where there is no maximum."""
    k: Array
    estimates: Array
    """By the whole model's coefficients: 0 where one is left out, and NaN or ±∞ where it has no estimate."""
    variances: Array
    """From the observed information; for a normal model under `finite_sample`, as `lm` and `nls` give them."""


class SubsetFitter:
    """Fits the subsets of a model space. `whole` is the fit with every term, less any aliased columns.

    Those of a generalised linear model are fitted `together`, as the whole model with some coefficients held at 0.
    """

    def __init__(self, model_space: ModelSpace, whole: Fit, *, finite_sample: bool = False) -> None:
        model = model_space.model
        self.model_space, self.whole, self._finite_sample = model_space, whole, finite_sample
        self.comparable = model_space.shares_columns()
        """Whether a coefficient means the same in every subset that has it."""
        self.together = self.comparable and model.structure.generalised_linear
        self._likelihood = model.likelihood
        if model.mixed and model.mixed.by_quadrature:
            # The fewer the terms, the wider the SDs, and the more nodes are needed.
            ends = [whole.model.mixed]
            with suppress(Refusal):
                ends.append(maximise(model_space.model_of(model_space.kept)).model.mixed)
            self._likelihood = model.mixed.with_order(max(end.integrand.order for end in ends if end))
        self._full_rank = whole.k == len(model.names)
        self._sigma = _sigma_of(whole) if self.together and self._full_rank else None
        self.cells = 4 * len(model.names) if self._sigma is not None else (len(model.rows) + len(model.names) ** 2) // 2
        """About what the work on one subset that is fitted together with others costs."""

    def fit(self, subsets: Array, likelihood: Likelihood | None = None, centre: Array | None = None) -> SubsetFits:
        """Fits `subsets` to the model's response, or to that of `likelihood`, whose whole fit is `centre`."""
        free, count = self.model_space.free(subsets), len(subsets)
        settled, own = np.zeros(count, bool), likelihood or self._likelihood
        if likelihood is None and self._full_rank and self.whole.regular.all():
            centre = self.whole.theta
        if self._sigma is not None and centre is not None:
            return self._by_least_squares(own, free, centre, self._sigma)
        fits = SubsetFits(np.full(count, np.nan), free.sum(axis=1), np.zeros(free.shape), np.zeros(free.shape))
        if self.together:
            starts = self._guess * free if centre is None else self._starts(own, subsets, free, centre)
            found = fit_batch(own, starts, free, lambda: self._guess)
            bounded_above = self._full_rank and self.whole.reached_supremum
            settled = found.converged & ~found.flat if bounded_above else found.regular
            fits.loglik[settled] = own.loglik_of(found.value)[settled]
            fits.estimates[:] = np.where(found.kinds == UNDETERMINED, np.nan, found.limits)
            fits.variances[:] = self._as_in_lm(own, found, free) if self._finite_sample else found.variances
        for at in np.flatnonzero(~settled).tolist():
            self._fit_alone(int(subsets[at]), own, fits, at)
        return fits

    @cached_property
    def _guess(self) -> Array:
        return np.asarray(self.model_space.model.likelihood.starts(1, np.random.default_rng(0))[0])

    def _starts(self, likelihood: Likelihood, subsets: Array, free: Array, centre: Array) -> Array:
        """From the quadratic model of a larger fit, which lacks the same few strong terms and has all the others."""
        space, terms = likelihood.space, self.model_space.terms
        (information,) = likelihood.derivatives(centre[None], np.zeros(1, bool)).curvature
        strengths = [(centre**2 * information.diagonal())[list(term.coefficients)].sum() for term in terms]
        count = max(int(np.log2(len(subsets) / _SUBSETS_PER_PARENT)), 0)
        weak = sum(1 << int(at) for at in np.argsort(strengths)[::-1][count:])
        larger, parents = np.unique(subsets | weak, return_inverse=True)
        centres, informations = centre[None], information[None]
        if len(larger) > 1:
            held = self.model_space.free(larger)
            first = space.moved(centre * held, _restricted(likelihood, held, centre)[0].step) * held
            found = minimise(likelihood, first, held, NEAR)
            centres = np.where(found.settled()[:, None], found.theta, centre)
            informations = likelihood.derivatives(centres, np.zeros(len(centres), bool)).curvature
        near = centres[parents]
        slopes = -np.matvec(informations[parents], near * ~free)
        return np.asarray(space.moved(near * free, restricted_minima(slopes, informations, free, parents).step) * free)

    def _by_least_squares(self, likelihood: Likelihood, free: Array, centre: Array, sigma: int) -> SubsetFits:
        """A linear model's RSS is exactly quadratic, so each subset needs only the whole model's XᵀX, and no rows."""
        (steps, variances, _), value, information = _restricted(likelihood, free, centre)
        estimates, n, k = centre * free + steps, likelihood.n, free.sum(axis=1)
        moved = estimates - centre
        growth = 1 + np.einsum("mj,mj->m", moved @ information, moved) / n
        estimates[:, sigma] = centre[sigma] * np.sqrt(growth)
        variances *= (growth * n / (n - k + 1) if self._finite_sample else growth)[:, None]
        return SubsetFits(likelihood.loglik_of(value) - n / 2 * np.log(growth), k, estimates, variances)

    def _as_in_lm(self, likelihood: Likelihood, found: BatchFits, free: Array) -> Array:
        """The variances from the expected information, times n / (n − p)."""
        variances = found.variances
        if self.model_space.model.structure.linear.sum() < free.shape[1] - 1:
            _, gradient, information = likelihood.derivatives(found.theta, np.zeros(len(free), bool))
            variances = np.where(
                found.regular[:, None], restricted_minima(gradient, information, free).variances, variances
            )
        return np.asarray(variances * likelihood.n / (likelihood.n - free.sum(axis=1, keepdims=True) + 1))

    def _fit_alone(self, subset: int, likelihood: Likelihood, fits: SubsetFits, at: int) -> None:
        space, names = self.model_space, self.model_space.model.names
        fits.estimates[at], fits.variances[at] = 0.0, 0.0
        try:
            fit = maximise(model := space.model_of(subset).with_response(likelihood.observed))
        except Refusal:
            return  # Without some term the data are impossible.
        fits.k[at], fits.loglik[at] = fit.k, fit.loglik if fit.reached_supremum else np.nan
        errors = reference_of(fit, "auto" if self._finite_sample else "asymptotic").se
        for name, estimate, se in zip(model.names, fit.estimates, errors, strict=True):
            if name in names:
                fits.estimates[at, names.index(name)], fits.variances[at, names.index(name)] = estimate, se**2


def _restricted(likelihood: Likelihood, free: Array, centre: Array) -> tuple[Restricted, Array, Array]:
    """The least points of the quadratic model at `centre`, as steps from there with what is not `free` set to 0.

    Also gives that model's value and its information matrix.
    """
    value, _, (information,) = likelihood.derivatives(centre[None], np.zeros(1, bool))
    return restricted_minima(-(centre * ~free) @ information, information, free), value, information


def _sigma_of(whole: Fit) -> int | None:
    """The place of the SD itself among the coefficients of a linear model whose XᵀX is accurate; otherwise None."""
    if (sd := linear_model_sd(whole)) is None or not np.isclose(sd.ratios(2 * whole.theta[None])[0], 2):
        return None
    everything = np.ones((1, len(whole.theta)), bool)
    return sd.index if _restricted(whole.model.likelihood, everything, whole.theta)[0].accurate[0] else None
