"""Gives each term the test that its model calls for."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import special

from wilks_engine.comparison.nesting import Embedding, embed, generic_point
from wilks_engine.comparison.ratio_tests import NestedPair, deviance_between, ratio_test, small_sample_notices
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.reference import Reference, reference_of
from wilks_engine.model.binding import BoundModel
from wilks_engine.progress import Progress, portion
from wilks_engine.selection.model_space import ModelSpace, ModelTerm, shared_symbol
from wilks_engine.selection.terms.pairs import FixedPair, RandomPair
from wilks_engine.selection.terms.reduced_fits import ReducedFits, Score, fitted_from, lifted, score_of, start_from
from wilks_engine.selection.terms.wald_tests import wald_tests
from wilks_schemas.base import Notice
from wilks_schemas.terms import TermsRequest, TermTest

_NO_MAXIMUM = "The model without it has no maximum likelihood to compare."
_ALIASED = "The other terms already account for all that it could, so the data cannot tell its effect from theirs."
_NOT_NESTED = "A bound or a fixed value keeps it from vanishing."


@dataclass
class Tester:
    """Bootstraps that the request does not ask for share `spare_seconds`."""

    request: TermsRequest
    seed: int
    spare_seconds: float
    notices: list[Notice] = field(default_factory=list)

    def fixed_tests(
        self, fits: ReducedFits, pairs: Sequence[FixedPair], wald: Reference | None, progress: Progress
    ) -> list[TermTest]:
        """`wald` is that of a linear mixed model."""
        scores = fits.scores(pairs, portion(progress, 0.0, share := 0.1 if self.request.resamples() else 0.9))
        whole, stops = reference_of(fits.whole, self.request.inference), np.linspace(share, 1, len(pairs) + 1).tolist()
        found, of_mean = [], dict[int, tuple[BoundModel, BoundModel]]()
        for at, pair in enumerate(pairs):
            term, reduced, full = pair.term, scores[pair.reduced], scores[pair.full]
            test = self._by_deviance(term.name, reduced, full, whole)
            if test.p_value is None:
                found.append(test)
                continue
            doubtful, linear = _may_meet_a_boundary(fits.space, pair), _is_of_mean(fits.space, term)
            if doubtful or self.request.resamples() or (wald and linear):
                small, large = fits.fit(pair.reduced), fits.fit(pair.full)
                assert small and large
                place = (
                    _embedding(small, large) if doubtful else Embedding(start_from(large.model, small)[0], "interior")
                )
                if self.request.resamples() or not (place and place.place == "interior"):
                    found.append(self._by_ratio(test, small, large, place, portion(progress, *stops[at : at + 2])))
                    continue
                of_mean |= {at: (small.model, large.model)} if wald and linear else {}
            if test.method == "chisq" and at not in of_mean:
                tested = [fits.space.model.names[index] for index in term.coefficients]
                test = self._warned(
                    test, small_sample_notices(term.name, test.statistic or 0, test.df, whole.fit, tested)
                )
            found.append(test)
        for at, (f, df) in zip(of_mean, wald_tests(wald, [*of_mean.values()]) if wald and of_mean else (), strict=True):
            found[at] = _as_f(found[at], f, df)
        return found

    def random_test(self, whole: Fit, pair: RandomPair, progress: Progress) -> TermTest:
        """A variance of 0 is on the boundary."""
        small = fitted_from(pair.reduced, whole)
        large = lifted(whole if pair.full is whole.model else fitted_from(pair.full, whole), small)
        test = self._by_deviance(pair.name, score_of(small), score_of(large), Reference(whole))
        if test.p_value is None or not (small and large):
            return test
        return self._by_ratio(test, small, large, _embedding(small, large), progress)

    def _by_deviance(self, name: str, reduced: Score, full: Score, whole: Reference) -> TermTest:
        """By the chi-square; or by F, on the scatter about the whole model, as in `car::Anova`."""
        df, deviance = full.k - reduced.k, deviance_between(reduced.loglik, full.loglik)
        change = np.nan if whole.fit.model.distribution.is_quasi else deviance - 2 * df
        p = special.chdtrc(df, deviance)
        test = TermTest(name=name, df=max(df, 0), statistic=deviance, p_value=p, method="chisq", delta_aic=change)
        if np.isnan(deviance) or df < 1:
            return self._untested(test, _NO_MAXIMUM if np.isnan(deviance) else _ALIASED)
        if whole.sd:
            # The deviance is n log(RSS₀ / RSS₁).
            larger = np.exp(2 * (whole.fit.loglik - full.loglik) / whole.sd.n)
            return _as_f(test, whole.sd.f_statistic(deviance, df) * larger, whole.df)
        return _as_f(test, deviance / df, whole.df) if whole.df < np.inf else test

    def _by_ratio(
        self, test: TermTest, small: Fit, large: Fit, place: Embedding | None, progress: Progress
    ) -> TermTest:
        """As a comparison would test the two, which allows for a boundary and can bootstrap."""
        if place is None:
            return self._untested(test, _NOT_NESTED)
        reduced, full = (reference_of(fit, self.request.inference) for fit in (small, large))
        pair = NestedPair(test.name, reduced, full, place, deviance_between(small.loglik, large.loglik))
        start = time.monotonic()
        deadline = np.inf if self.request.resamples() else start + self.spare_seconds
        found, notices = ratio_test(pair, self.request, self.seed, deadline, progress)
        self.spare_seconds -= time.monotonic() - start
        fields = found.model_dump(include={"statistic", "residual_df", "p_value", "method", "note", "replicates"})
        return self._warned(test.model_copy(update=fields), notices)

    def _untested(self, test: TermTest, cause: str) -> TermTest:
        self.notices.append(Notice(code="test_unavailable", message=f"`{test.name}` has no p-value. {cause}"))
        return test.model_copy(update={"statistic": None, "residual_df": None, "p_value": None, "note": cause})

    def _warned(self, test: TermTest, notices: list[Notice]) -> TermTest:
        self.notices += notices
        return test.model_copy(update={"lenient": any(notice.code == "small_sample" for notice in notices)})


def _as_f(test: TermTest, statistic: float, df: float) -> TermTest:
    p = special.fdtrc(test.df, df, statistic) if df < np.inf else special.chdtrc(test.df, test.df * statistic)
    return TermTest(**dict(test) | {"statistic": statistic, "residual_df": df, "p_value": p, "method": "f"})


def _embedding(small: Fit, large: Fit) -> Embedding | None:
    return embed(large, [(small.model, generic_point(small, np.random.default_rng(0)))])[0]


def _is_of_mean(space: ModelSpace, term: ModelTerm) -> bool:
    return bool(space.model.structure.enters[0, list(term.coefficients)].all())


def _may_meet_a_boundary(space: ModelSpace, pair: FixedPair) -> bool:
    """Coefficients of 0 are ordinary values, unless the user limits them, or they leave a curve's parameter at 0."""
    layouts = [own for symbol, own in space.model.layouts.items() if shared_symbol(symbol) == pair.term.symbol]
    options = [slot.options for own in layouts for slot in own.slots]
    limited = any((own.lower, own.upper, own.fixed) != (None, None, None) for own in options)
    bare = any(own.design and not own.design.terms.intercept and not own.unknown.of_formula for own in layouts)
    return limited or bare
