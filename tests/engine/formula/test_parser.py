import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysing import columns, refusal, run
from wilks_engine.formula.parser import parse_expression, parse_formula
from wilks_engine.formula.tree import Call, Constant, Name, call, spell
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

X = np.linspace(1, 2, 12)
DATA = columns(x=X, y=X + np.sin(20 * X) / 10, dbh=X**2, g=list("ab") * 6)

LEAVES = st.one_of(
    st.sampled_from(["x", "a.b", "größe", "two words", "2nd", "TRUE", "Inf", ".5"]).map(Name),
    st.one_of(st.integers(0, 10**9).map(lambda n: n / 1000), st.just(np.inf), st.booleans()).map(Constant),
    st.text("ab \\\"'`", max_size=4).map(Constant),
)
OPERATORS = ["+", "-", "*", "/", "^", ":", "%%", "%/%", "%in%", "<", "==", "&", "|"]
TREES = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.builds(call, st.sampled_from(OPERATORS), inner, inner),
        st.builds(call, st.sampled_from(["-", "+", "!"]), inner),
        st.builds(lambda a, b: Call("log", (a, b), (None, "base")), inner, inner),
    ),
    max_leaves=8,
)
WORDS = [
    *("x", "y", "g", "a", "b", ".", "0", "1", "2", "1e400", '"a"', "TRUE", "(", ")", ",", "=", "~", "!", *OPERATORS),
    *("log(", "I(", "poly(", "factor(", "scale(", "offset(", "ifelse(", "c(", "pmin(", "mean(", "cbind(", "dnorm("),
]


def without_parentheses(tree):
    if not isinstance(tree, Call):
        return tree
    inner = tuple(map(without_parentheses, tree.arguments))
    return inner[0] if tree.function == "(" else Call(tree.function, inner, tree.keywords)


@settings(max_examples=300)
@given(TREES)
def test_a_spelling_reads_back_as_its_tree(tree):
    again = parse_expression(spell(tree))
    assert without_parentheses(again) == tree
    assert spell(again) == spell(tree)


@settings(max_examples=400)
@given(st.one_of(st.text(max_size=30), st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join)))
def test_any_text_parses_or_is_refused_at_a_place_within_it(text):
    try:
        _, right = parse_formula(f"y ~ {text}")
    except Refusal as refused:
        position = refused.problem.position
        assert 0 <= position.start <= position.end <= len(position.text)
    else:
        assert spell(parse_expression(spell(right))) == spell(right)


def random_expression(rng, depth):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice(["x", "x", "dbh", "g", "a", "0", "1", "2", '"a"', "TRUE", "Inf", "."])
    parts = [random_expression(rng, depth - 1) for _ in range(rng.choice([1, 1, 1, 2, 2, 3, 0]))]
    if rng.random() < 0.5:
        return f"({random_expression(rng, depth - 1)} {rng.choice(OPERATORS)} {random_expression(rng, depth - 1)})"
    functions = "log I poly factor scale offset ifelse c pmin mean sd relevel interaction as.numeric is.na round - !"
    return f"{rng.choice(functions.split())}({', '.join(parts)})"


@pytest.mark.parametrize("pattern", ["y ~ {}", "{} ~ x", "y ~ dnorm({}, s)"])
def test_any_grammatical_model_is_fitted_or_refused(pattern):
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(150):
        try:
            outcomes.add(run("fits", DATA, model=pattern.format(random_expression(rng, 2))).status)
        except Refusal as refused:
            outcomes.add(refused.problem.status)
    assert {"optimum", 422} <= outcomes <= {"optimum", "limit", "perfect_fit", "not_converged", 422}


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("y ~ a + * b", 8, 9),
        ("y ~ 2x", 5, 6),
        ("y ~ log(x", 7, 8),
        ("y ~ x)", 5, 6),
        ("y ~ fir$dbh", 7, 8),
        ("y ~ a − b", 6, 7),
        ("y ~ 1 < x < 2", 10, 11),
        ("y ~ x +", 7, 7),
        ("y = x", 2, 3),
        ("y ~ x ~ z", 6, 7),
        ("y ~ `tree size", 4, 5),
        ("y ~ tree size", 9, 13),
    ],
)
def test_a_syntax_error_points_at_its_token(text, start, end):
    problem = refusal("fits", DATA, model=text)
    assert (problem.code, problem.field) == ("syntax_error", "model.formula")
    assert (problem.position.start, problem.position.end) == (start, end)


@pytest.mark.parametrize(
    ("text", "code", "meant"),
    [
        ("y ~ dnorm(a * epx(x), s)", "unknown_function", "exp"),
        ("y ~ dnorn(a, s)", "unknown_distribution", "dnorm"),
        ("y ~ dpoisson(a)", "unknown_distribution", "dpois"),
        ("y ~ Dbh", "unknown_column", "dbh"),
        ("y ~ dnorm(a * DBH, s)", "likely_typo", "dbh"),
        ("y ~ dnorm(a * dhb, s)", "likely_typo", "dbh"),
    ],
)
def test_an_unknown_name_lists_its_near_match_first(text, code, meant):
    problem = refusal("fits", DATA, model=text)
    assert (problem.code, problem.choices[0]) == (code, meant)


@pytest.mark.parametrize(
    "side",
    [
        "(" * (limits.FORMULA_NESTING + 1) + "x" + ")" * (limits.FORMULA_NESTING + 1),
        "-" * 5_000 + "x",
        "x" + "^x" * 2_000,
        "x" + "+x" * (limits.FORMULA_CHAIN + 1),
        "x" * limits.FORMULA_CHARACTERS,
        "*".join(f"I(x^{power})" for power in range(1, 12)),
    ],
    ids=["nesting", "signs", "powers", "chain", "length", "terms"],
)
def test_a_formula_beyond_a_limit_is_refused(side):
    assert refusal("fits", DATA, model=f"y ~ {side}").code == "limit_exceeded"


LONG, DEEP = limits.FORMULA_CHAIN - 2, limits.FORMULA_NESTING - 3


@pytest.mark.parametrize(
    "side",
    [
        "x" + " + x" * LONG,
        "I(x" + " + x" * LONG + ")",
        "dnorm(a + b * x" + " + x" * LONG + ", s)",
        "dnorm(a + b * (x" + " + x" * (LONG - 2) + "), s)",
        "dnorm(a + " + "I(" * (DEEP - 1) + "b * x" + " + x" * (LONG - DEEP) + ")" * (DEEP - 1) + ", s)",
        "scale(" * DEEP + "x" + " + x" * (LONG - DEEP) + ")" * DEEP,
        "dnorm(a + b * " + "plogis(qlogis(" * (DEEP // 2) + "x / 3" + "))" * (DEEP // 2) + ", s)",
    ],
    ids=["terms", "data", "parameters", "factor", "nested", "scaled", "rewritten"],
)
def test_a_straight_line_written_just_within_the_limits_is_fitted(side):
    line = run("fits", DATA, model="y ~ x").loglik
    table = run("comparisons", DATA, models=[{"name": "long", "formula": f"y ~ {side}"}, "y ~ dnorm(m, s)"]).table
    assert table[0].loglik == pytest.approx(line, abs=1e-7)
