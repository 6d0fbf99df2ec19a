"""Fits subsets of one model: together as zeros in its coefficients where that is the same thing, or else one by one."""

from dataclasses import dataclass

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.batches import fit_batch, variances_of
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.reference import reference_of
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.optimise.recession import Classified
from wilks_engine.optimise.restricted import restricted_minima
from wilks_engine.selection.model_space import ModelSpace
from wilks_schemas.problems import Refusal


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
        self._full_rank = whole.k == len(model.names)
        self._guess = model.likelihood.starts(1, np.random.default_rng(0))[0]

    def fit(self, subsets: Array, likelihood: Likelihood | None = None, centre: Array | None = None) -> SubsetFits:
        """Fits `subsets` to the model's response, or to that of `likelihood`, whose whole fit is near `centre`."""
        free, count = self.model_space.free(subsets), len(subsets)
        fits = SubsetFits(np.full(count, np.nan), free.sum(axis=1), np.zeros(free.shape), np.zeros(free.shape))
        settled, own = np.zeros(count, bool), likelihood or self.model_space.model.likelihood
        if self.together:
            if centre is None and self._full_rank and self.whole.regular.all():
                centre = self.whole.theta
            found = fit_batch(own, self._starts(own, free, centre), free, self._guess)
            settled = found.converged if self._full_rank and self.whole.reached_supremum else found.regular()
            fits.loglik[settled] = own.loglik_of(found.value)[settled]
            fits.estimates[:], fits.variances[:] = found.limits, variances_of(found)
            if self._finite_sample:
                fits.variances[:] = self._as_in_lm(own, found, free)
        for at in np.flatnonzero(~settled).tolist():
            self._fit_alone(int(subsets[at]), own, fits, at)
        return fits

    def _as_in_lm(self, likelihood: Likelihood, found: Classified, free: Array) -> Array:
        """The variances from the expected information, times n / (n − p)."""
        variances = variances_of(found)
        if self.model_space.model.structure.linear.sum() < free.shape[1] - 1:
            _, gradient, information = likelihood.derivatives(found.theta, np.zeros(len(free), bool))
            variances = np.where(
                found.regular()[:, None], restricted_minima(gradient, information, free).variances, variances
            )
        return np.asarray(variances * likelihood.n / (likelihood.n - free.sum(axis=1, keepdims=True) + 1))

    def _starts(self, likelihood: Likelihood, free: Array, centre: Array | None) -> Array:
        """The least point of the whole model's quadratic approximation, with the other coefficients at 0."""
        if centre is None:
            return np.asarray(self._guess * free)
        curvature = likelihood.derivatives(centre[None], np.zeros(1, bool)).curvature
        step = restricted_minima(-(centre * ~free) @ curvature[0], curvature, free).step
        return np.asarray(likelihood.space.moved(centre * free, step) * free)

    def _fit_alone(self, subset: int, likelihood: Likelihood, fits: SubsetFits, at: int) -> None:
        model, names = (
            self.model_space.model_of(subset).with_response(likelihood.observed),
            self.model_space.model.names,
        )
        fits.estimates[at], fits.variances[at] = 0.0, 0.0
        try:
            fit = maximise(model)
        except Refusal:
            return  # Without some term the data are impossible.
        fits.k[at], fits.loglik[at] = fit.k, fit.loglik if fit.reached_supremum else np.nan
        errors = reference_of(fit, "auto" if self._finite_sample else "asymptotic").se
        for name, estimate, se in zip(model.names, fit.estimates, errors, strict=True):
            if name in names:
                fits.estimates[at, names.index(name)], fits.variances[at, names.index(name)] = estimate, se**2
