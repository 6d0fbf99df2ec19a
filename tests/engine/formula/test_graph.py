"""Exact derivatives against differences in 40-digit arithmetic."""

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wilks_engine.formula.graph import Graph
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.formula.parser import parse_expression
from wilks_engine.formula.tape import Tape

EXACT = {
    **vars(mp),
    "plogis": mp.sigmoid,
    "qlogis": lambda p: mp.log(p / (1 - p)),
    "pnorm": mp.ncdf,
    "qnorm": lambda p: mp.sqrt(2) * mp.erfinv(2 * p - 1),
    "lgamma": mp.loggamma,
    "trigamma": lambda x: mp.psi(1, x),
    "abs": abs,
}
SMOOTH = [name for name, operation in OPERATIONS.items() if operation.slope and name in EXACT]
A, B = ("a", lambda a, b: a), ("b", lambda a, b: b)
# Each pattern is defined for all real values, so that any nesting of them is too.
PATTERNS = [
    ("({}) + ({})", lambda u, v: u + v),
    ("({}) - ({})", lambda u, v: u - v),
    ("-({}) * ({})", lambda u, v: -u * v),
    ("({}) / (1 + ({})^2)", lambda u, v: u / (1 + v**2)),
    ("(2 + sin({}))^tanh({})", lambda u, v: (2 + mp.sin(u)) ** mp.tanh(v)),
    ("(1 - exp(-atan({}))) * ({})", lambda u, v: (1 - mp.exp(-mp.atan(u))) * v),
    ("log(1 + plogis({}, {}))", lambda u, v: mp.log(1 + mp.sigmoid(u - v))),
    ("ifelse(a < b, {}, {})", lambda u, v: u),
    ("pmax({}, -1e9) * pmin(1e9, {})", lambda u, v: u * v),
]


def combined(pattern, left, right):
    return pattern[0].format(left[0], right[0]), lambda a, b: pattern[1](left[1](a, b), right[1](a, b))


EXPRESSIONS = st.recursive(
    st.sampled_from([A, B, ("0", lambda a, b: 0), ("1", lambda a, b: 1), ("0.5", lambda a, b: 0.5)]),
    lambda inner: st.builds(combined, st.sampled_from(PATTERNS), inner, inner),
    max_leaves=7,
)


def evaluated(graph, nodes, point):
    tape = Tape(graph, nodes, 0)
    values = tape.code.run(tape.constants, [np.float64(value) for value in point], 0)
    return [values[node] for node in nodes]


def assert_derivatives(text, exact, point):
    graph = Graph()
    a, b = graph.input(), graph.input()
    node = graph.substitute(parse_expression(text), a=a, b=b)
    by_a, by_b = graph.derivative(node, a), graph.derivative(node, b)
    nodes = [node, by_a, by_b, graph.derivative(by_a, a), graph.derivative(by_a, b), graph.derivative(by_b, b)]
    with mp.workdps(40):
        expected = [float(mp.diff(exact, point, order)) for order in [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]]
    np.testing.assert_allclose(evaluated(graph, nodes, point), expected, rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize("name", SMOOTH)
def test_each_function(name):
    shift = 1 if name == "acosh" else 0
    assert_derivatives(f"{name}(a * b + {shift})", lambda a, b: EXACT[name](a * b + shift), (0.4, 0.7))


@given(EXPRESSIONS)
def test_random_expressions(expression):
    assert_derivatives(*expression, (0.4, 0.7))


def test_a_power_of_zero_has_no_slope_in_its_exponent():
    graph = Graph()
    b = graph.input()
    node = graph.substitute(parse_expression("x^b"), x=graph.constant(np.array([0.0, 2.0])), b=b)
    np.testing.assert_allclose(evaluated(graph, [graph.derivative(node, b)], [3])[0], [0, 8 * np.log(2)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [("1 - exp(-a)", 1e-20), ("exp(a) - 1", 1e-20), ("log(1 + a)", 1e-20)],
)
def test_forms_that_cancel_keep_their_digits(text, expected):
    graph = Graph()
    node = graph.substitute(parse_expression(text), a=graph.input())
    assert evaluated(graph, [node], [1e-20])[0] == pytest.approx(expected, rel=1e-14, abs=0)


def test_the_complement_of_a_probability_near_one_keeps_its_digits():
    graph = Graph()
    node = graph.substitute(parse_expression("plogis(a)"), a=graph.input())
    assert evaluated(graph, [graph.complement(node)], [50])[0] == pytest.approx(np.exp(-50), rel=1e-14, abs=0)
