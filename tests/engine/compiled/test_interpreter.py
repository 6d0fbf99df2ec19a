"""Traced code gives, in the interpreter, what it gives in NumPy."""

import inspect

import numpy as np
import pytest
from scipy import special

from wilks_engine.compiled.assembly import BLOCK
from wilks_engine.compiled.elementwise import interpreted
from wilks_engine.formula.operations import OPERATIONS

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
AWKWARD = np.array([0.0, 1.0, -1.0, 0.5, 2.0, -3.5, 1e-300, 1e300, -1e300, 700.0, -700.0, np.inf, -np.inf, np.nan])
UNARY = [np.negative, np.positive, np.square, np.abs, np.exp, np.log, np.log1p, np.sqrt, np.isnan, np.isfinite]
UNARY += [special.expit, special.gammaln, special.digamma, special.ndtr]
BINARY = [np.add, np.subtract, np.multiply, np.divide, np.power, np.minimum, np.maximum, np.copysign, np.logaddexp]
BINARY += [np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal, special.xlogy]


INCOMPLETE = ("log_pgamma", "log_pbeta")


def assert_agrees(function, *arrays):
    for ours, theirs in zip(interpreted(function, *arrays), function(*arrays), strict=True):
        np.testing.assert_allclose(ours, np.asarray(theirs, float), rtol=1e-14, atol=1e-300)


@pytest.mark.parametrize("ufunc", UNARY + BINARY, ids=lambda ufunc: ufunc.__name__)
def test_each_ufunc_at_awkward_numbers(ufunc):
    assert_agrees(lambda *operands: [ufunc(*operands)], *np.meshgrid(*[AWKWARD] * ufunc.nin))


@pytest.mark.parametrize("name", [name for name in OPERATIONS if not name.startswith(INCOMPLETE)])
def test_each_operation_of_a_formula(name):
    compute = OPERATIONS[name].compute
    count = compute.nin if isinstance(compute, np.ufunc) else len(inspect.signature(compute).parameters)
    assert_agrees(lambda *operands: [compute(*operands)], *np.meshgrid(*[AWKWARD] * count))


@pytest.mark.parametrize("name", [name for name in OPERATIONS if name.startswith(INCOMPLETE)])
def test_each_incomplete_function_and_derivative(name):
    """Their derivatives cancel in the far tails, so that the last digit of a logarithm shows."""
    operands = np.meshgrid(*[[1e-3, 0.4, 1.0, 7.5, 900.0]] * (3 if "beta" in name else 2))
    (ours,) = interpreted(lambda *values: [OPERATIONS[name].compute(*values)], *operands)
    np.testing.assert_allclose(ours, OPERATIONS[name].compute(*operands), rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize("number", [0.0, 1.0, 2.0, -0.5])
@pytest.mark.parametrize("ufunc", BINARY, ids=lambda ufunc: ufunc.__name__)
def test_a_single_number_on_either_side(ufunc, number):
    assert_agrees(lambda x: [ufunc(x, number), ufunc(number, x)], AWKWARD)


@pytest.mark.parametrize("rows", [1, 7, BLOCK - 1, BLOCK, BLOCK + 1, 3 * BLOCK + 5])
@pytest.mark.parametrize("seed", range(8))
def test_random_programs_that_share_results_and_reuse_registers(seed, rows):
    steps = [
        lambda a, b, c: a * b + c,
        lambda a, b, c: np.tanh(a - b),
        lambda a, b, c: np.where((a < b) & (b != c) | (c > 1), a, c),
        lambda a, b, c: a / (1 + b**2),
        lambda a, b, c: np.minimum(a, 0.3) - np.maximum(-1.0, c),
    ]

    def program(*values):
        rng, values = np.random.default_rng(seed), list(values)
        for step in rng.choice(steps, 60):
            values.append(step(*(values[at] for at in rng.integers(len(values), size=3))))
        return values[::7]

    assert_agrees(program, *np.random.default_rng(rows).normal(size=(3, rows)))


def test_code_that_branches_on_a_value_is_told_what_to_write():
    with pytest.raises(TypeError, match=r"np\.where"):
        interpreted(lambda x: [x if x > 0 else -x], np.ones(2))
