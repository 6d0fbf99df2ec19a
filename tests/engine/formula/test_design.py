"""Designs, values and spellings against R's, which r_designs.R records."""

import json
from pathlib import Path

import numpy as np
import pytest

from analysing import columns, refusal
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.formula.design import plan_design
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.parser import parse_expression
from wilks_engine.formula.terms import expand_terms
from wilks_engine.formula.tree import spell
from wilks_engine.model.aliasing import aliased_columns
from wilks_readers.sources import read_inline
from wilks_schemas.datasets import InlineData
from wilks_schemas.problems import Refusal

R = json.loads(Path(__file__).with_name("r_designs.json").read_text())
ROWS = np.arange(len(R["data"]["y"]))


def evaluator(values=R["data"], learned=None):
    return Evaluator(read_inline(InlineData(**columns(**values))).table, learned)


def planned(side, data):
    return plan_design(expand_terms(parse_expression(side), [name for name in R["data"] if name != "y"]), data, ROWS)


@pytest.mark.parametrize("side", R["designs"])
def test_design_equals_model_matrix(side):
    data, expected = evaluator(), R["designs"][side]
    design = planned(side, data)
    assert list(design.names) == expected["names"]
    np.testing.assert_allclose(design.matrix(data, ROWS).to_array(), expected["columns"], atol=1e-12)
    np.testing.assert_allclose(design.offset(data, ROWS), expected["offset"], atol=1e-12)


@pytest.mark.parametrize("side", R["designs"])
def test_new_rows_get_the_columns_that_they_had_in_the_fit(side):
    data = evaluator()
    design = planned(side, data)
    design.matrix(data, ROWS)
    new = evaluator({name: values[3:5] for name, values in R["data"].items()}, data.learned)
    expected = np.array(R["designs"][side]["columns"])[:, 3:5]
    np.testing.assert_allclose(design.matrix(new, np.arange(2)).to_array(), expected, atol=1e-12)


@pytest.mark.parametrize("text", R["expressions"])
def test_value_and_spelling_equal_those_of_r(text):
    tree = parse_expression(text)
    assert spell(tree) == R["expressions"][text]["spelling"]
    assert evaluator().numbers(tree) == pytest.approx(R["expressions"][text]["value"], rel=1e-13)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x > 1", [0, np.nan, 1]),
        ("x > 1 | TRUE", [1, 1, 1]),
        ("x > 1 & FALSE", [0, 0, 0]),
        ("x > 1 & TRUE", [0, np.nan, 1]),
        ("ifelse(is.na(x), 0, x)", [1, 0, 3]),
        ("pmax(x, 2)", [2, np.nan, 3]),
        ("x %in% c(1, 2)", [1, 0, 0]),
    ],
)
def test_missing_values_follow_three_valued_logic(text, expected):
    np.testing.assert_array_equal(evaluator({"x": [1, np.nan, 3]}).numbers(parse_expression(text)), expected)


def test_an_unseen_level_in_new_rows_is_refused():
    data = evaluator()
    with pytest.raises(Refusal) as caught:
        planned("f", data).matrix(evaluator({"f": ["lo", "new"]}, data.learned), np.arange(2))
    assert (caught.value.problem.code, caught.value.problem.rows) == ("unknown_level", [2])


def test_the_later_of_dependent_columns_is_aliased_whatever_the_units():
    x, z = np.random.default_rng(0).normal(size=(2, 20))
    assert aliased_columns(DesignMatrix.of(np.array([np.ones(20), 1e9 * x, 1e-9 * z, x - z, 0 * x]))) == {
        3: [1, 2],
        4: [],
    }


@pytest.mark.parametrize(
    ("side", "code", "said"),
    [
        ("2 * x", "invalid_model", "not a term"),
        ("x^0.5", "invalid_model", "whole-number"),
        ("x - offset(z)", "invalid_model", "offset"),
        ("log(f)", "invalid_model", "is text"),
        ("log(x - 1)", "invalid_values", "row 3"),
        ("poly(k, 3)", "invalid_model", "distinct values"),
        ('I(f == "top")', "unknown_level", "top"),
        ("as.numeric(factor(k))", "invalid_model", "positions"),
        ("min(x, z)", "invalid_model", "one column"),
    ],
)
def test_terms_without_a_safe_meaning_are_refused(side, code, said):
    problem = refusal("fits", columns(**R["data"]), model=f"y ~ {side}")
    assert problem.code == code
    assert said in problem.detail
