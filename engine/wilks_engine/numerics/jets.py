"""Numbers that carry their first and second derivatives through NumPy code: forward-mode differentiation.

A tail probability, or a distribution that is made of others, is written once for plain values. Given jets, the same
code gives exact derivatives. The parts of a jet may be arrays, or the symbols of `compiled/tracing.py`.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from scipy import special

from wilks_engine.arrays import Values
from wilks_engine.numerics.saddle_point import stirling_error


class Terms(NamedTuple):
    """A function's value, with its derivatives with respect to its arguments if they were asked for."""

    value: Values
    score: Sequence[Values] = ()
    hessian: Sequence[Sequence[Values]] = ()
    """The lower triangle: `hessian[i][j]` for j ≤ i."""

    def flattened(self) -> list[Values]:
        """The value, the score and then the Hessian row by row."""
        return [self.value, *self.score, *(entry for row in self.hessian for entry in row)]


def unflattened(parts: Sequence[Values], size: int) -> Terms:
    """The inverse of `Terms.flattened`, for so many arguments."""
    rest = iter(parts[1 + size :])
    return Terms(parts[0], list(parts[1 : 1 + size]), [[next(rest) for _ in range(j + 1)] for j in range(size)])


class Jet(NDArrayOperatorsMixin):
    """Derivatives are by the variables' numbers, (i, j) with j ≤ i for the second. Those left out are 0."""

    wraps_symbols = True

    def __init__(self, value: Values, first: dict[int, Values], second: dict[tuple[int, int], Values]) -> None:
        self.value, self.first, self.second = value, first, second

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Values, **options: Any) -> Values:
        values = list(map(value_of, operands))
        if ufunc in _CONDITIONS:
            return ufunc(*values)
        found = ufunc(*values)
        return chained(Terms(found, *_RULES[ufunc](found, *values)), operands)

    def __array_function__(self, function: Any, types: Any, operands: Any, options: Any) -> Values:
        if function is not np.where:
            return NotImplemented
        condition, yes, no = operands[0], *(a if isinstance(a, Jet) else Jet(a, {}, {}) for a in operands[1:])

        def chosen(one: dict[Any, Values], other: dict[Any, Values]) -> dict[Any, Values]:
            return {key: np.where(condition, one.get(key, 0.0), other.get(key, 0.0)) for key in one | other}

        return Jet(np.where(condition, yes.value, no.value), chosen(yes.first, no.first), chosen(yes.second, no.second))


def value_of(x: Values) -> Values:
    """Without any derivatives."""
    return x.value if isinstance(x, Jet) else x


def has_jets(*values: Values) -> bool:
    """Whether derivatives are wanted."""
    return any(isinstance(value, Jet) for value in values)


def variables(values: Sequence[Values]) -> list[Values]:
    """Each value as an independent variable."""
    return [Jet(value, {at: 1.0}, {}) for at, value in enumerate(values)]


def terms_of(x: Values, size: int) -> Terms:
    """With the derivatives with respect to so many variables."""
    first, second = (x.first, x.second) if isinstance(x, Jet) else ({}, {})
    hessian = [[second.get((i, j), 0.0) for j in range(i + 1)] for i in range(size)]
    return Terms(value_of(x), [first.get(i, 0.0) for i in range(size)], hessian)


def chained(outer: Terms, operands: Sequence[Values]) -> Values:
    """f(operands), from f's own derivatives: the chain rule. It is a plain value if no operand is a jet."""
    jets = [(k, operand) for k, operand in enumerate(operands[: len(outer.score)]) if isinstance(operand, Jet)]
    first, second = dict[int, Values](), dict[tuple[int, int], Values]()
    for k, jet in jets:
        for i, slope in jet.first.items():
            _add_product(first, i, outer.score[k], slope)
        for pair, curvature in jet.second.items():
            _add_product(second, pair, outer.score[k], curvature)
        pulled: dict[int, Values] = {}
        for m, other in jets if outer.hessian else ():
            for j, slope in other.first.items():
                _add_product(pulled, j, outer.hessian[max(k, m)][min(k, m)], slope)
        for i, slope in jet.first.items():
            for j in (j for j in pulled if j <= i):
                _add_product(second, (i, j), slope, pulled[j])
    return Jet(outer.value, first, second) if jets else outer.value


def through(function: Callable[..., Values], *operands: Values) -> Values:
    """function(*operands), differentiated in its own few operands first, which is less work where those have many."""
    own = [Jet(x.value, {at: 1.0}, {}) if isinstance(x, Jet) else x for at, x in enumerate(operands)]
    return chained(terms_of(function(*own), len(operands)), operands)


def log1m_exp(x: Values) -> Values:
    """log(1 − eˣ), for x ≤ 0."""
    rest = -np.expm1(value_of(x))
    if not isinstance(x, Jet):
        return np.log(rest)
    slope = -np.exp(x.value) / rest
    return chained(Terms(np.log(rest), [slope], [[slope * (1 - slope)]]), [x])


def log_difference(larger: Values, smaller: Values) -> Values:
    """log(exp(larger) − exp(smaller))."""
    return larger + log1m_exp(smaller - larger)


def log_share(
    log_tail: Callable[[Values, Values], Values], low: Values, high: Values, has_low: Values, has_high: Values
) -> Values:
    """log P(low < Z ≤ high) for a Z centred near 0, from its tails on the side that keeps their digits.

    `log_tail(z, upper)` gives either. At least one end must be there, and any other is ignored.
    """

    def of_ends(low: Values, high: Values) -> Values:
        upper = np.logical_not(has_high) | (has_low & (low + high > 0))
        larger, smaller = (log_tail(np.where(upper, *ends), upper) for ends in ((low, high), (high, low)))
        return np.where(has_low & has_high, log_difference(larger, smaller), larger)

    return through(of_ends, low, high)


def log_mix(weight: Values, one: Values, other: Values) -> Values:
    """log(weight × exp(one) + (1 − weight) × exp(other)). Its derivatives hold at weights of 0 and 1 too."""
    w, a, b = map(value_of, (weight, one, other))
    value = np.logaddexp(np.log(w) + a, np.log1p(-w) + b)
    if not has_jets(weight, one, other):
        return value
    # A ratio is at most 1 / its weight, unless that is 0.
    first, second = (np.exp(np.minimum(part - value, 300.0)) for part in (a, b))
    share, rest, gap, both = w * first, (1 - w) * second, first - second, first * second
    spread = share * rest
    outer = Terms(value, [gap, share, rest], [[-gap * gap], [both, spread], [-both, -spread, spread]])
    # The derivatives of an impossible part may be undefined.
    return chained(outer, [weight, _only_where(first > 0, one), _only_where(second > 0, other)])


def log_total(
    x: Values, value: Values, shares: Values, add: Callable[[Values], Values], spread: Callable[[Values], Values]
) -> Values:
    """The log of a sum of terms exp(x), given its `value` and their `shares` of it.

    `add` sums over the terms, and `spread` repeats a sum for each of its terms.
    """
    if not isinstance(x, Jet):
        return value
    x = _only_where(shares > 0, x)
    first = {i: add(shares * slope) for i, slope in x.first.items()}
    apart = {i: slope - spread(first[i]) for i, slope in x.first.items()}
    pairs = [(i, j) for i in first for j in first if j <= i]
    return Jet(
        value, first, {(i, j): add(shares * (x.second.get((i, j), 0.0) + apart[i] * apart[j])) for i, j in pairs}
    )


def _only_where(condition: Values, x: Values) -> Values:
    if not isinstance(x, Jet):
        return x
    first = {i: np.where(condition, slope, 0.0) for i, slope in x.first.items()}
    return Jet(x.value, first, {pair: np.where(condition, entry, 0.0) for pair, entry in x.second.items()})


def _add_product(totals: dict[Any, Values], key: Any, a: Values, b: Values) -> None:
    known = [part if type(part) is float else None for part in (a, b)]
    if 0.0 not in known:
        product = b if known[0] == 1.0 else a if known[1] == 1.0 else a * b
        totals[key] = totals[key] + product if key in totals else product


def _quotient(f: Values, a: Values, b: Values) -> tuple[list[Values], list[list[Values]]]:
    inverse = 1 / b
    return [inverse, -f * inverse], [[0.0], [-inverse * inverse, 2 * f * inverse * inverse]]


def _log_sum(f: Values, a: Values, b: Values) -> tuple[list[Values], list[list[Values]]]:
    first, second = np.exp(a - f), np.exp(b - f)
    return [first, second], [[first * second], [-first * second, first * second]]


def _log_gamma(f: Values, x: Values) -> tuple[list[Values], list[list[Values]]]:
    _, slope, curvature = stirling_error(x)
    return [np.log(x) - 0.5 / x + slope], [[(1 + 0.5 / x) / x + curvature]]


def _log_normal_tail(f: Values, x: Values) -> tuple[list[Values], list[list[Values]]]:
    hazard = math.sqrt(2 / math.pi) / special.erfcx(x * -math.sqrt(0.5))
    return [hazard], [[-hazard * (x + hazard)]]


_CONDITIONS = {np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal}
_RULES: dict[np.ufunc, Callable[..., tuple[list[Values], list[list[Values]]]]] = {
    np.add: lambda f, a, b: ([1.0, 1.0], []),
    np.subtract: lambda f, a, b: ([1.0, -1.0], []),
    np.negative: lambda f, x: ([-1.0], []),
    np.multiply: lambda f, a, b: ([b, a], [[0.0], [1.0, 0.0]]),
    np.divide: _quotient,
    np.power: lambda f, x, n: ([n * x ** (n - 1)], [[n * (n - 1) * x ** (n - 2)]]),
    np.sqrt: lambda f, x: ([0.5 / f], [[-0.25 / (f * x)]]),
    np.exp: lambda f, x: ([f], [[f]]),
    np.expm1: lambda f, x: ([np.exp(x)], [[np.exp(x)]]),
    np.log: lambda f, x: ([1 / x], [[-1 / x / x]]),
    np.log1p: lambda f, x: ([1 / (1 + x)], [[-1 / (1 + x) / (1 + x)]]),
    np.arctan: lambda f, x: ([1 / (1 + x * x)], [[-2 * x / np.square(1 + x * x)]]),
    np.logaddexp: _log_sum,
    special.gammaln: _log_gamma,
    special.log_ndtr: _log_normal_tail,
}
"""From the value and the operands: the slopes, and the lower triangle of the second derivatives. Powers are known."""
