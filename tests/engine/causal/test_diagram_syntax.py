import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysing import by_name, refusal, run, warned
from wilks_engine.causal.parser import read_diagram
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

EDITOR = """dag {
bb="-3,-0.5,2,1.2"
"big trees" [exposure,pos="-2.000,1.000"]
age [adjusted,pos="-0.5,-1e-1"]
creepers [outcome,pos="1.000,1.000"]
soil [latent,pos="0,0"]
"big trees" -> creepers [pos="-0.4,1.3"]
age -> "big trees"
age -> creepers
age <-> soil
}
"""


@pytest.mark.parametrize("text", [EDITOR, EDITOR.replace("\n", "\r\n"), f"g <- dagitty('{EDITOR}')\n"])
def test_the_editors_output_is_read_as_pasted(text):
    result = run("dags", None, dag=text)
    assert (result.exposure, result.outcome, result.adjustment_sets) == (["big trees"], ["creepers"], [["age"]])
    nodes = by_name(result.nodes)
    assert (nodes["age"].x, nodes["age"].y, nodes["age"].adjusted, nodes["soil"].latent) == (-0.5, -0.1, True, True)
    assert result.proposed.valid and (result.edges[0].x, result.edges[0].y) == (-0.4, 1.3)


@pytest.mark.parametrize(
    ("text", "arrows"),
    [
        ("dag{a->b->c<-d}", "a->b b->c d->c"),
        ("a -> b b -> c", "a->b b->c"),
        ("{a b} -> {c, d}", "a->c a->d b->c b->d"),
        ("a -> {b -> c}", "a->b a->c b->c"),
        ("b <-> a; a <-> b; a -> b; a -> b", "a->b a<->b"),
        ("strict digraph G { a -> b [beta=-.5] // why\n # c -> d\n /* e */ }", "a->b"),
        ('dag -> x.1 -> 2nd -> größe -> "q\\"q"', 'dag->x.1 x.1->2nd 2nd->größe größe->q"q'),
    ],
)
def test_arrows(text, arrows):
    assert {f"{e.source}{e.arrow}{e.target}" for e in run("dags", None, dag=text).edges} == set(arrows.split())


@pytest.mark.parametrize(
    ("text", "token"),
    [
        ("a -> ; b", ";"),
        ("a -- b", "--"),
        ("dag { a -> b", "{"),
        ("a -> b }", "}"),
        ("u [latnet]", "latnet"),
        ("x -> y [outcome]", "outcome"),
        ('a [pos="1"]', '"1"'),
        ('a -> "b', '"'),
        ("tree-age -> b", "-"),
        ("pdag { a -> b }", "pdag"),
        ("a → b", "→"),
    ],
)
def test_an_error_points_at_its_token(text, token):
    problem = refusal("dags", None, dag=text)
    assert (problem.code, problem.field) == ("syntax_error", "dag")
    assert text[problem.position.start : problem.position.end] == token


@pytest.mark.parametrize(("text", "cycle"), [("z -> a -> b -> c -> a", "a -> b -> c -> a"), ("a -> a", "a -> a")])
def test_a_cycle_is_named(text, cycle):
    problem = refusal("dags", None, dag=text)
    assert (problem.code, problem.value) == ("cyclic_graph", cycle) and cycle in problem.detail


PIECES = [*"ab{}[];,=\"'\\-@ ", "->", "<-", "<->", "dag", "pos", "bb", "graph", "strict", "latent", '"1,2"', "/*"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join) | st.text(max_size=20))
def test_any_text_is_read_or_refused(text):
    try:
        diagram = read_diagram(text)
    except Refusal as caught:
        assert caught.problem.status == 422 and caught.problem.hint
    else:
        assert diagram.names and all(edge.source < edge.target for edge in diagram.edges if edge.arrow == "->")


def group(prefix, count):
    return "{" + " ".join(f"{prefix}{at}" for at in range(count)) + "}"


@pytest.mark.parametrize(
    "text", ["{" * 5000, group("v", 201), f"{group('a', 50)} -> {group('b', 50)}", "a" * 201, "a " * 50_001]
)
def test_size_is_limited(text):
    assert refusal("dags", None, dag=text).code == "limit_exceeded"


def test_a_cut_list_says_so():
    text = "x -> y; " + "; ".join(f"x <- a{at} -> b{at} -> y" for at in range(11))
    result = run("dags", None, dag=text, exposure="x", outcome="y")
    assert len(set(map(tuple, result.adjustment_sets))) == limits.ADJUSTMENT_SETS
    assert not result.adjustment_sets_complete and warned(result) == {"list_cut"}


@pytest.mark.parametrize(
    ("request_", "code", "field"),
    [
        ({"exposure": "X", "outcome": "y"}, "unknown_variable", "exposure"),
        ({"exposure": "x"}, "invalid_request", "outcome"),
        ({"exposure": "x", "outcome": "x"}, "invalid_request", "outcome"),
        ({"exposure": "u", "outcome": "y"}, "invalid_request", "exposure"),
        ({"exposure": "x", "outcome": "y", "adjust": ["u"]}, "invalid_request", "adjust"),
        ({"rivals": [{"name": "loop", "dag": "x -> y -> x"}]}, "cyclic_graph", "rivals[0].dag"),
    ],
)
def test_a_question_that_the_diagram_cannot_take(request_, code, field):
    problem = refusal("dags", None, dag="u [latent]; y <- u -> x -> y", **request_)
    assert (problem.code, problem.field) == (code, field)


def test_each_role():
    text = "i -> x -> m -> y -> d; x <- z -> y <- p; m -> n; x -> c <- y; x <- a -> k <- b -> y; k -> j"
    assert {row.name: row.role for row in run("dags", None, dag=text, exposure="x", outcome="y").variables} == {
        **dict.fromkeys("ia", "instrument"),
        **dict.fromkeys("ck", "collider"),
        **dict.fromkeys("pb", "neutral"),
        **{"x": "exposure", "y": "outcome", "m": "mediator", "z": "confounder", "d": "descendant_of_outcome"},
        **{"n": "descendant_of_mediator", "j": "descendant_of_collider"},
    }
