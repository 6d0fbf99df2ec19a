"""Fits the models that test a model's terms."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.comparison.warm_starts import carried_over
from wilks_engine.inference.fit import Fit, better_of
from wilks_engine.inference.maximise import maximise
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.unknowns import NO_OPTIONS
from wilks_engine.progress import Progress
from wilks_engine.selection.model_space import ModelSpace
from wilks_engine.selection.subset_fits import SubsetFitter
from wilks_engine.selection.terms.pairs import FixedPair
from wilks_engine.tolerances import NO_CHANGE
from wilks_schemas.problems import Refusal


class Score(NamedTuple):
    """Of one fit."""

    loglik: float
    """NaN if there is no maximum."""
    k: int


class ReducedFits:
    """Subsets of a model space, each fitted when it is first wanted."""

    def __init__(self, space: ModelSpace, whole: Fit) -> None:
        self.space, self._everything = space, (1 << len(space.terms)) - 1
        self._fits: dict[int, Fit | None] = {self._everything: whole}

    @property
    def whole(self) -> Fit:
        """The fit with every term."""
        return self._fits[self._everything]  # type: ignore[return-value]

    def fit(self, subset: int) -> Fit | None:
        """None if the data are impossible without the other terms."""
        if subset not in self._fits:
            self._fits[subset] = None
            with suppress(Refusal):
                self._fits[subset] = fitted_from(self.space.model_of(subset), self.whole)
        return self._fits[subset]

    def scores(self, pairs: Sequence[FixedPair], progress: Progress) -> dict[int, Score]:
        """Of each subset in `pairs`. A model with one optimum has them all fitted at once, as zeros in the whole."""
        subsets, model = list({subset for pair in pairs for subset in (pair.reduced, pair.full)}), self.whole.model
        plain = all(slot.options == NO_OPTIONS for own in model.layouts.values() if own.design for slot in own.slots)
        if plain and model is self.space.model and not model.mixed and self.whole.regular.all():
            fitter = SubsetFitter(self.space, self.whole)
            if fitter.together:
                found = fitter.fit(np.array(subsets, object))
                return dict(zip(subsets, map(Score, found.loglik.tolist(), found.k.tolist()), strict=True))
        for done, subset in enumerate(subsets):
            self.fit(subset)
            progress(done / len(subsets))
        nested = [(pair.reduced, pair.full) for pair in pairs] + [(pair.full, self._everything) for pair in pairs]
        for small, large in sorted(nested, key=lambda pair: pair[1].bit_count()):
            self._fits[large] = lifted(self._fits[large], self._fits[small])
        return {subset: score_of(self._fits[subset]) for subset in subsets}


def score_of(fit: Fit | None) -> Score:
    """None stands for a model that cannot give the data."""
    return Score(fit.loglik if fit.reached_supremum else np.nan, fit.k) if fit else Score(np.nan, 0)


def start_from(model: BoundModel, fit: Fit) -> Array:
    """The estimates of a fit with other terms, as one start for `model`. A coefficient that it lacks starts at 0."""
    named, start = dict(zip(fit.model.names, fit.theta, strict=True)), carried_over(model, fit.model, fit.theta)
    return model.likelihood.space.clip(np.where(np.isnan(start), [named.get(n, 0.0) for n in model.names], start))


def fitted_from(model: BoundModel, fit: Fit) -> Fit | None:
    """A model's maximum, with another fit's estimates among its starts. None if it cannot give the data."""
    try:
        return maximise(model, [start_from(model, fit)] * bool(fit.regular.all() and model.names))
    except Refusal:
        return None


def lifted(large: Fit | None, small: Fit | None) -> Fit | None:
    """A model cannot fit worse than one that it contains. If it seems to, it starts again from there."""
    if large and small and small.reached_supremum and small.loglik > large.loglik + NO_CHANGE:
        return better_of(large, maximise(large.model, [start_from(large.model, small)]))
    return large
