"""Fits a set of models together, so that each can start from the others and none falls below one nested in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.comparison.evident_nesting import evident_nesting
from wilks_engine.comparison.nesting import Embedding, embed, generic_point
from wilks_engine.comparison.responses import log_jacobians, total
from wilks_engine.comparison.warm_starts import carried_over
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.notices import fit_notices, labelled
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.response import check_support
from wilks_engine.progress import Progress, portion
from wilks_schemas.base import Notice
from wilks_schemas.problems import Problem, Refusal, within


@dataclass
class Candidates:
    """Fitted models of one response, with the log Jacobians that put their likelihoods on one scale."""

    fits: list[Fit]
    jacobians: list[float]
    response_notices: list[Notice]
    embeddings: dict[tuple[int, int], Embedding] = field(default_factory=dict)
    """By (smaller, larger), for each nested pair."""
    impossible: list[tuple[BoundModel, Problem]] = field(default_factory=list)
    """The models under which the data have likelihood 0, each with the cause. They have no place in `fits`."""

    @property
    def logliks(self) -> Array:
        """On the common scale; NaN where the supremum was not reached."""
        pairs = zip(self.fits, self.jacobians, strict=True)
        return np.array([fit.loglik + jacobian if fit.reached_supremum else np.nan for fit, jacobian in pairs])

    def notices(self) -> list[Notice]:
        """The warnings of every fit, each with its model's name."""
        return [*self.response_notices, *(n for fit in self.fits for n in labelled(fit_notices(fit), fit.model.name))]


def fit_candidates(models: list[BoundModel], progress: Progress, *, keep_impossible: bool = False) -> Candidates:
    """With `keep_impossible`, a model that cannot give the data is set aside, unless that is so of them all."""
    impossible: dict[str, Refusal] = {}

    @contextmanager
    def setting_aside(model: BoundModel) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            if not keep_impossible or refusal.problem.code not in ("response_outside_support", "no_valid_start"):
                raise
            impossible[model.name] = refusal
            if len(impossible) == len(models):
                raise impossible[models[0].name] from None

    for model in models if keep_impossible else ():
        with setting_aside(model), within(model.field):
            check_support(model.spec, model.likelihood.observed, model.data, model.rows)
    possible = [model for model in models if model.name not in impossible]
    by_row, notices = log_jacobians(possible)
    fits: dict[str, Fit] = {}
    for model in sorted(possible, key=lambda model: len(model.names)):
        with setting_aside(model):
            fits[model.name] = maximise(model, _warm_starts(model, list(fits.values())))
        progress(0.8 * len(fits) / len(models))
    kept = [(fits[m.name], total(m, jacobian)) for m, jacobian in zip(possible, by_row, strict=True) if m.name in fits]
    found = Candidates([fit for fit, _ in kept], [jacobian for _, jacobian in kept], notices)
    found.impossible = [(model, impossible[model.name].problem) for model in models if model.name in impossible]
    _find_nesting(found, portion(progress, 0.8, 1.0))
    return found


def _find_nesting(found: Candidates, progress: Progress) -> None:
    models = [fit.model for fit in found.fits]
    order = sorted(range(len(models)), key=lambda at: len(models[at].names))
    # Each model has its own random numbers, so that a pair's verdict does not depend on what else is compared.
    point = cache(lambda at: generic_point(found.fits[at], np.random.default_rng(0)))
    for done, large in enumerate(order):
        smaller = [at for at in order if found.fits[at].k < found.fits[large].k]
        nested = evident_nesting(found.fits, large, found.embeddings)
        if others := [at for at in smaller if at not in nested]:
            embeddings = embed(found.fits[large], [(models[at], point(at)) for at in others])
            nested |= {at: embedding for at, embedding in zip(others, embeddings, strict=True) if embedding}
        found.embeddings |= {(at, large): embedding for at, embedding in nested.items()}
        if nested:
            _lift(found, large, list(nested))
        progress(done / len(models))


def _warm_starts(model: BoundModel, earlier: list[Fit]) -> list[Array]:
    """The estimates of the best earlier model that has the same arguments, as submodels of one formula do."""
    alike = [
        fit
        for fit in earlier
        if fit.regular.all()
        and (fit.model.spec.statement.arguments, fit.model.spec.response)
        == (model.spec.statement.arguments, model.spec.response)
        and fit.model.distribution == model.distribution
    ]
    if not alike:
        return []
    source = min(alike, key=lambda fit: fit.value)
    start = carried_over(model, source.model, source.theta)
    return [] if np.isnan(start).any() else [start]


def _lift(found: Candidates, large: int, nested: list[int]) -> None:
    """A model cannot fit worse than one that it contains. If it seems to, it starts again from there."""
    fit, logliks = found.fits[large], found.logliks
    better = [found.fits[at] for at in nested if logliks[at] > fit.loglik + found.jacobians[large] + 1e-6]
    starts = (
        [point.theta[None] for point in embed(fit, [(f.model, f.theta) for f in better]) if point] if better else []
    )
    if starts and (again := maximise(fit.model, starts)).value < fit.value:
        found.fits[large] = again
