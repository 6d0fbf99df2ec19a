import networkx as nx
import numpy as np
import pytest

from analysing import by_name, columns, refusal, run, warned

from .random_diagrams import RandomDiagram, subsets

CAUSAL = {"dag": "big_trees -> creepers -> insects <- big_trees", "exposure": "big_trees", "outcome": "creepers"}


def poisson(**terms):
    return [{"name": name, "formula": f"creepers ~ {right}", "family": "poisson"} for name, right in terms.items()]


@pytest.mark.parametrize("effect", ["total", "direct"])
def test_eligible_models_recover_the_true_effect_of_a_linear_diagram(effect):
    errors = {True: [], False: []}
    for seed in range(25):
        made, rng, values = RandomDiagram(seed), np.random.default_rng(seed), {}
        (exposure,), (outcome,) = made.exposures, made.outcomes
        slopes = {edge: rng.uniform(0.5, 1) for edge in made.graph.edges}
        for node in nx.topological_sort(made.graph):
            values[node] = rng.normal(size=1000) + sum(slopes[p, node] * values[p] for p in made.graph.pred[node])
        routes = nx.all_simple_edge_paths(made.graph, exposure, outcome, cutoff=1 if effect == "direct" else None)
        truth = sum(np.prod([slopes[edge] for edge in route]) for route in routes)
        data = columns(**{name: values[name] for name in (exposure, outcome, *made.covariates)})
        models = [f"{outcome} ~ {' + '.join([exposure, *sorted(held)])}" for held in subsets(made.covariates[:3])]
        for row in run("comparisons", data, models=models, causal=made.question(effect), tests=[]).table:
            (slope,) = row.exposure_coefficients
            errors[row.eligible].append(abs(slope.estimate - truth) / slope.se)
    assert len(errors[True]) > 40 and max(errors[True]) < 4 and np.mean(np.less(errors[True], 1.96)) > 0.85
    assert np.median(errors[False]) > 4


def test_a_collider_wins_by_aic_but_is_not_ranked():
    models = poisson(collider="big_trees + insects", trees="big_trees", curved="poly(big_trees, 2)", null="1")
    result = run("comparisons", "stations", models=models, causal=CAUSAL)
    rows, alone = by_name(result.table), by_name(run("comparisons", "stations", models=models[1:3]).table)
    assert (result.best, list(rows)) == ("trees", ["trees", "curved", "collider", "null"])
    assert rows["collider"].aic < rows["trees"].aic and "big_trees -> insects <- creepers" in rows["collider"].reason
    for weight in ("weight", "weight_aic", "weight_aicc", "weight_bic", "weight_qaic"):
        assert getattr(rows["collider"], weight) is None and getattr(rows["null"], weight) is None
    assert [rows[name].weight_bic for name in alone] == pytest.approx([row.weight_bic for row in alone.values()])
    assert [len(row.exposure_coefficients) for row in result.table] == [1, 2, 1, 0]


@pytest.mark.parametrize(
    ("model", "eligible", "names"),
    [
        ({"formula": "creepers ~ dpois(exp(a + b * big_trees))"}, True, ["b"]),
        ({"formula": "creepers ~ dpois(a * exp(b * big_trees))"}, True, ["a", "b"]),
        ({"formula": "creepers ~ dpois(exp(a + b * big_trees + c * insects^2))"}, False, ["b"]),
        ({"formula": "creepers ~ big_trees + offset(insects / 10)"}, False, ["big_trees"]),
        ({"formula": "creepers ~ . - insects"}, True, ["big_trees"]),
        ({"formula": "log(creepers + 1) ~ big_trees * insects"}, False, ["big_trees", "big_trees:insects"]),
        (
            {"formula": "creepers ~ big_trees", "parameters": {"sigma": {"formula": "~ insects", "link": "log"}}},
            False,
            ["big_trees"],
        ),
        (
            {"formula": "creepers ~ dpois(m)", "parameters": {"m": {"formula": "~ big_trees", "link": "log"}}},
            True,
            ["m.big_trees"],
        ),
    ],
)
def test_every_column_counts_wherever_it_is_written(model, eligible, names):
    (row,) = run("comparisons", "stations", models=[model], causal=CAUSAL).table
    assert (row.eligible, [found.name for found in row.exposure_coefficients]) == (eligible, names)


def test_with_no_eligible_model_there_is_advice_and_no_best():
    causal = CAUSAL | {"dag": "creepers <- age -> big_trees -> creepers"}
    result = run("comparisons", "stations", models=poisson(trees="big_trees"), causal=causal)
    assert result.best is None and "no_eligible_model" in warned(result)
    assert result.causal.adjustment_sets == [["age"]] and "no column for `age`" in result.causal.advice


@pytest.mark.parametrize(("subset", "warns"), [("insects > 0", True), ("creepers > 1", True), ("big_trees < 1", False)])
def test_choosing_rows_by_a_collider_or_the_outcome_is_warned_of(subset, warns):
    result = run("comparisons", "stations", models=poisson(trees="big_trees"), causal=CAUSAL, subset=subset)
    assert ("selection_bias" in warned(result)) == warns


@pytest.mark.parametrize(
    ("change", "code", "field"),
    [
        ({"dag": "big_trees -> creepers"}, "unknown_variable", "causal.dag"),
        ({"dag": "big_trees -> creepers -> insects -> big_trees"}, "cyclic_graph", "causal.dag"),
        ({"outcome": "insects"}, "invalid_request", "causal.outcome"),
        ({"exposure": "trees"}, "unknown_variable", "causal.exposure"),
        ({"exposure": "trees", "dag": "trees -> creepers"}, "unknown_column", "causal.exposure"),
    ],
)
def test_a_question_that_does_not_match_the_models_is_refused(change, code, field):
    problem = refusal("comparisons", "stations", models=poisson(full="big_trees + insects"), causal=CAUSAL | change)
    assert (problem.code, problem.field) == (code, field)


def test_a_confounder_in_the_scatter_alone_is_not_adjusted_for():
    causal = {"dag": "insects -> big_trees -> creepers <- insects", "exposure": "big_trees", "outcome": "creepers"}
    models = ["creepers ~ big_trees; sigma ~ insects", "creepers ~ big_trees + insects; sigma ~ insects"]
    named = [{"name": str(at), "formula": model} for at, model in enumerate(models)]
    rows = by_name(run("comparisons", "stations", models=named, causal=causal).table)
    assert [rows[name].eligible for name in "01"] == [False, True] and "scatter alone" in rows["0"].reason
    table = run("subsets", "stations", model=models[1], causal=causal).table
    assert {frozenset(row.terms) for row in table if row.eligible} == {
        frozenset({"big_trees", "insects", *more}) for more in ((), ["sigma.insects"])
    }
