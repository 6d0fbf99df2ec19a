"""Distributions of a response that is one of K categories, which are coded 1 to K."""

from collections.abc import Callable, Hashable, Sequence
from functools import reduce

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import NON_NEGATIVE, REAL, Composed, Distribution, Domain
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.positive import extreme_value_tail
from wilks_engine.numerics.jets import Terms, log_share
from wilks_engine.numerics.saddle_point import SMALL


class Categorical(Distribution):
    """Its mean and variance are those of the code, and serve only the checks of fit."""

    support = "one of its levels"
    discrete = concave = True
    lowest = 1.0

    def __init__(self, size: int) -> None:
        self.size, self.highest = size, float(size)

    def chances(self, args: Sequence[Values]) -> list[Values]:
        """Of each category."""
        return [np.exp(self.log_term(Observed(float(k)), args)) for k in range(1, self.size + 1)]

    def supports(self, observed: Observed) -> Array:
        return np.asarray((observed.y >= 1) & (observed.y <= self.size))

    def shares(self, observed: Observed) -> Array:
        """Of the rows in each category, with none at 0."""
        counts = np.bincount(observed.y.astype(np.intp).ravel(), minlength=self.size + 1)[1:] + 0.5
        return np.asarray(counts / counts.sum())

    @property
    def mean_range(self) -> Domain:
        return REAL

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        return sum(k * chance for k, chance in enumerate(self.chances(args), 1))

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        mean = self.mean(args, trials)
        return sum((k - mean) ** 2 * chance for k, chance in enumerate(self.chances(args), 1))

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        passed = np.cumsum(self.chances(args)[:-1], axis=0)
        return np.asarray(1.0 + (passed <= rng.random(args[0].shape)).sum(axis=0))


def _symmetric(log_cdf: Callable[[Values], Values]) -> Callable[[Values, Values], Values]:
    return lambda z, upper: log_cdf(np.where(upper, -z, z))


def _log_cauchy(z: Values) -> Values:
    return np.log(np.where(z < -1, np.arctan(-1 / z), np.pi / 2 + np.arctan(z)) / np.pi)


CUMULATIVE_LINKS: dict[str, tuple[Callable[[Values, Values], Values], Callable[[Array], Array]]] = {
    "logit": (_symmetric(lambda z: -np.logaddexp(0.0, -z)), special.logit),
    "probit": (_symmetric(special.log_ndtr), special.ndtri),
    "cauchit": (_symmetric(_log_cauchy), lambda p: np.tan(np.pi * (p - 0.5))),
    "cloglog": (
        lambda z, upper: np.where(upper, extreme_value_tail(z, True), extreme_value_tail(z, False)),
        lambda p: np.log(-np.log1p(-p)),
    ),
}
"""The log of the latent variable's tail, which is the upper one where that is asked for; and its quantile function."""


class Ordinal(Composed, Categorical):
    """P(Y ≤ k) = F(threshold k − linear predictor), as in ordinal's `clm` and MASS's `polr`.

    Its arguments are the linear predictor less the first threshold, and then the gaps between the thresholds.
    """

    name = "ordinal"

    def __init__(self, size: int, link: str) -> None:
        super().__init__(size)
        self.link, (self._log_tail, self._quantile) = link, CUMULATIVE_LINKS[link]
        self.arguments = {"location": REAL} | {f"gap{k}": NON_NEGATIVE for k in range(2, size)}
        self.concave, self.multimodal = link != "cauchit", link == "cauchit"

    def parts(self) -> tuple[Hashable, ...]:
        return self.size, self.link

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        y = observed.y
        return log_share(self._log_tail, self._cut(y - 1, args), self._cut(y, args), y > 1, y < self.size)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return [
            0.3,
            *(
                np.where(observed.y == k, 1 / (gap * gap + SMALL), 0.1)
                for k, gap in enumerate(args[1 : self.size - 1], 2)
            ),
        ]

    def thresholds(self, observed: Observed) -> Array:
        """The estimates of a model with no predictors, or near them."""
        return self._quantile(np.cumsum(self.shares(observed))[:-1])

    def rough_location(self, observed: Observed) -> Array:
        shares = self.shares(observed)
        scores = self._quantile(np.cumsum(shares) - shares / 2)[observed.y.astype(np.intp) - 1]
        return np.asarray(scores - scores.mean() - self.thresholds(observed)[0])

    def rough_others(self, observed: Observed) -> list[float]:
        return list(np.diff(self.thresholds(observed)))

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        return self._log_tail(self._cut(observed.y, args), upper)

    def _cut(self, y: Values, args: Sequence[Values]) -> Values:
        return sum((gap * (1.0 * (y >= k)) for k, gap in enumerate(args[1 : self.size - 1], 2)), -args[0])


class Multinomial(Categorical):
    """Each argument is the log odds of one category against the first, as in nnet's `multinom`."""

    name = "multinomial"
    has_location = False

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self.arguments = {f"logit{k}": REAL for k in range(2, size + 1)}

    def parts(self) -> tuple[Hashable, ...]:
        return (self.size,)

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        logits, y = args[: self.size - 1], observed.y
        top, chances, rests = self._chances(logits)
        value = sum(np.where(y == k, logit, 0.0) for k, logit in enumerate(logits, 2)) - top
        if not derivatives:
            return Terms(value)
        score = [np.where(y == k, rest, -p) for k, (p, rest) in enumerate(zip(chances, rests, strict=True), 2)]
        return Terms(value, score, [[*(p * q for q in chances[:i]), -p * rests[i]] for i, p in enumerate(chances)])

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        _, chances, rests = self._chances(args[: self.size - 1])
        return [p * rest + SMALL for p, rest in zip(chances, rests, strict=True)]

    def rough_location(self, observed: Observed) -> Array:
        return np.full(observed.y.shape, np.diff(np.log(self.shares(observed)[:2])))

    def rough_others(self, observed: Observed) -> list[float]:
        logs = np.log(self.shares(observed))
        return list(logs[2:] - logs[0])

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        """In the order of the levels, which gives residuals as good as any other order does."""
        return np.log(sum(p * ((observed.y < k) == upper) for k, p in enumerate(self.chances(args), 1)))

    def special_cases(self, other: Distribution, args: Sequence[Array]) -> list[list[Array | None]]:
        if not isinstance(other, Categorical) or other.size != self.size:
            return []
        first, *logs = (other.log_term(Observed(float(k)), args) for k in range(1, self.size + 1))
        return [[value - first for value in logs]]

    @staticmethod
    def _chances(logits: Sequence[Values]) -> tuple[Values, list[Values], list[Values]]:
        """The log of the sum of the odds; and for each category but the first, its probability and 1 minus that."""
        top = reduce(np.maximum, logits, 0.0)
        odds = [np.exp(logit - top) for logit in (0.0, *logits)]
        # Sums from each end, so that no probability near 1 is subtracted.
        before, after = [odds[0]], [0.0]
        for early, late in zip(odds[1:], odds[:0:-1], strict=True):
            before, after = [*before, before[-1] + early], [after[0] + late, *after]
        inverse = 1 / before[-1]
        rests = [(before[k] + after[k + 1]) * inverse for k in range(len(logits))]
        return top + np.log(before[-1]), [each * inverse for each in odds[1:]], rests
