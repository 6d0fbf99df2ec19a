"""Every plot can be drawn, and shows the figures that it should."""

import json
import math
from importlib.resources import files

import jsonschema
import numpy as np
import pytest
from scipy import stats

from support.samples import EXAMPLES, FIR, POISSON, layers, odd_comparison, values, words
from wilks_service.reports.plots.grammar import MOST_POINTS

VEGA_LITE = jsonschema.Draft7Validator(
    json.loads(files("altair.vegalite.v6.schema").joinpath("vega-lite-schema.json").read_text())
)
CAUSAL = {"dag": "big_trees -> creepers -> insects <- big_trees", "exposure": "big_trees", "outcome": "creepers"}
SELECT = {"formula": "creepers ~ big_trees + snags + elev", "family": "poisson"}
CASES = [
    *EXAMPLES.items(),
    (
        "comparisons",
        {"data": {"example": "stations"}, "models": ["creepers ~ big_trees", "creepers ~ ."], "causal": CAUSAL},
    ),
    ("simulations", {"data": {"example": "creepers"}, "truth": SELECT, "select": SELECT, "replicates": 3}),
    (
        "fits",
        {"data": {"example": "salamanders"}, "model": {"formula": "count ~ mined + (1 | site)", "family": "negbin"}},
    ),
]


@pytest.fixture
def spec(server):
    return lambda job, name: server.client.get(job["plots"][name], params={"format": "json"}).raise_for_status().json()


@pytest.mark.parametrize(("analysis", "fields"), CASES, ids=[name for name, _ in CASES])
def test_every_plot_is_drawn_with_labelled_axes_and_every_format_is_written(server, finish, spec, analysis, fields):
    job = finish(analysis, **fields)
    assert job["plots"]
    for name, path in job["plots"].items():
        drawn = spec(job, name)
        assert "usermeta" not in drawn and '"url"' not in json.dumps(drawn)
        axes = [part["encoding"]["x"]["title"] for part in layers(drawn) if "title" in part["encoding"].get("x", {})]
        assert name == "diagram" or any(axes)
        assert {drawn["title"]["text"], *filter(None, axes)} <= set(words(server.client.get(path).text))
    for form, start in [("csv", ""), ("markdown", "# "), ("html", "<!doctype html>")]:
        reply = server.client.get(f"/v1/jobs/{job['id']}", params={"format": form, "plots": False})
        assert reply.status_code == 200 and reply.text.startswith(start) and len(reply.text.splitlines()) > 1


def test_a_plot_answers_as_svg_png_and_vega_lite(server, finish):
    path = finish("comparisons", **EXAMPLES["comparisons"])["plots"]["criteria"]
    assert server.client.get(path).headers["Content-Type"] == "image/svg+xml"
    assert server.client.get(path, headers={"Accept": "image/png"}).content.startswith(b"\x89PNG")
    VEGA_LITE.validate(server.client.get(path, headers={"Accept": "application/vnd.vegalite+json"}).json())
    assert server.client.get(path[:-1]).json()["choices"] == ["criteria"]


def test_the_curve_is_the_fit_and_the_points_are_its_rows(finish, spec):
    job = finish("fits", data={"example": "fir"}, model=FIR, subset="dbh > 6")
    a, b, _ = (row["estimate"] for row in job["result"]["coefficients"])
    (curve,), (points,) = values(spec(job, "fit"), "line"), values(spec(job, "fit"), "point")
    assert [row["y"] for row in curve] == pytest.approx([a * row["x"] ** b for row in curve], rel=1e-5)
    assert len(points) == job["result"]["n"] and min(row["x"] for row in points) > 6


def test_each_groups_curve_is_the_fixed_line_plus_its_effects(finish, spec):
    x, g, rng = np.tile(np.arange(6.0), 5), np.arange(5).repeat(6), np.random.default_rng(1)
    data = {"columns": {"x": list(x), "g": g.tolist(), "y": list(rng.normal(3 * g + x * (g % 3)))}}
    job = finish("fits", data=data, model="y ~ x + (x | g)")
    (a, b, *_), (levels, slopes) = job["result"]["coefficients"], job["result"]["random_effects"]
    for lines, level, slope in zip(
        values(spec(job, "groups"), "line"), levels["effects"], slopes["effects"], strict=True
    ):
        own = [row for row in lines if row["group"] == "This group"]
        assert own and [row["y"] for row in own] == pytest.approx(
            [a["estimate"] + level + (b["estimate"] + slope) * row["x"] for row in own], abs=1e-4
        )
    shown = values(spec(job, "effects"), "circle")[0]
    assert [row["x"] for row in shown] == pytest.approx(sorted(levels["effects"], reverse=True))


def test_a_model_with_no_predictors_shows_the_frequencies_that_it_expects(finish, spec):
    job = finish("fits", data={"example": "horse"}, model="deaths ~ dpois(lambda)")
    (expected,) = values(spec(job, "fit"), "line")
    assert [row["count"] for row in expected] == pytest.approx(280 * stats.poisson.pmf(range(5), 0.7))


def test_a_comparison_is_checked_on_the_rows_that_all_its_models_used(finish, spec):
    columns = {"y": [1.1, 2.3, 2.8, 4.1, 5.2, 5.8, 7.1, 90], "x": list(range(8)), "odd z": [3, 1, 4, 1, 5, 9, 2, None]}
    job = finish("comparisons", data={"columns": columns}, models=["y ~ x", "y ~ `odd z`"])
    assert [len(rows) for rows in values(spec(job, "residuals"), "circle")] == [7, 7]


def test_sd_against_mean_shows_what_the_poisson_misses(finish, spec):
    drawn = spec(finish("fits", data={"example": "fir"}, model=POISSON), "spread")
    (said,), (seen,) = values(drawn, "line"), values(drawn, "circle")
    assert [row["sd"] for row in said] == pytest.approx([math.sqrt(row["mean"]) for row in said])
    assert all(data["sd"] > 2 * model["sd"] for data, model in zip(seen, said, strict=True))


def test_the_deviance_stands_on_its_chi_square_density(finish, spec):
    job = finish(
        "comparisons", data={"example": "fir"}, models=["cones ~ dbh", "cones ~ dbh * wave"], inference="asymptotic"
    )
    drawn = spec(job, "tests")
    (curve,), (tail,) = values(drawn, "line"), values(drawn, "area")
    assert [row["y"] for row in curve] == pytest.approx(stats.chi2.pdf([row["x"] for row in curve], 2))
    assert tail[0]["x"] == pytest.approx(5.991, abs=1e-3)
    assert values(drawn, "rule") == [[{"x": job["result"]["tests"][0]["deviance"]}]]


def test_contours_lie_at_their_levels(finish, spec):
    x, y = np.arange(8.0), np.array([0.3, 0.8, 2.4, 2.9, 4.4, 4.6, 6.1, 7.2])
    job = finish(
        "regions",
        data={"columns": {"x": list(x), "y": list(y)}},
        model="y ~ dnorm(a + b * x, 1)",
        parameters=["a", "b"],
    )
    labels = values(spec(job, "region"), "text")[0]
    for label in labels:
        rise = job["result"]["loglik"] - stats.norm.logpdf(y, label["x"] + label["y"] * x).sum()
        assert rise == pytest.approx(stats.chi2.ppf(float(label["text"][:-1]) / 100, 2) / 2, rel=0.06)
    assert len(labels) >= 3


def test_the_diagram_marks_a_path_that_adjusting_opens(server, finish, spec):
    def arrows(**more):
        heads = values(spec(finish("dags", **CAUSAL, **more), "diagram"), "point")[0]
        return sorted(head["group"] for head in heads)

    assert arrows() == ["Other arrow", "Other arrow", "Part of the effect"]
    assert arrows(adjust=["insects"]) == ["On an open biasing path", "On an open biasing path", "Part of the effect"]
    assert "collider" in words(server.client.get(finish("dags", **CAUSAL)["plots"]["diagram"]).text)


def test_large_data_is_thinned(finish, spec):
    x = np.random.default_rng(1).normal(size=(2, 20_000)).round(3)
    drawn = spec(finish("fits", data={"columns": {"x": list(x[0]), "y": list(x.sum(axis=0))}}, model="y ~ x"), "fit")
    assert len(values(drawn, "point")[0]) == MOST_POINTS and "of 20,000 rows" in str(drawn["title"])


def test_users_text_stays_text(server, finish):
    job = finish("comparisons", **odd_comparison())
    pictures = {name: server.client.get(path).text for name, path in job["plots"].items()}
    assert all("<img" not in svg and "not drawn" not in svg and words(svg) for svg in pictures.values())
    assert {'a.b[0]"', "__proto__", "constructor"} <= {word.strip() for word in words(pictures["fit"])}
    assert any(word.startswith("=1+1 <img") for word in words(pictures["criteria"]))


def test_a_plot_that_cannot_be_drawn_says_why(server, finish):
    dataset = server.client.post("/v1/datasets", content="y,x\n1,1\n5,2\n4,3\n8,4\n").json()["id"]
    job = finish("fits", data=dataset, model="y ~ x")
    server.client.delete(f"/v1/datasets/{dataset}")
    assert "There is no dataset" in words(server.client.get(job["plots"]["fit"]).text)[0]
    assert server.client.get(f"/v1/jobs/{job['id']}?format=html").text.count("<svg") == 1
    assert list(finish("fits", data={"example": "fir"}, model="cones ~ dbh", penalty={"price": 1})["plots"]) == [
        "coefficients"
    ]


def test_drawing_goes_on_after_its_process_dies(server, finish):
    path = finish("dags", **EXAMPLES["dags"])["plots"]["diagram"]
    before = server.client.get(path).text
    (renderer,) = [child for child in server.descendants() if "wilks_service.reports.plots.renderer" in child.cmdline()]
    renderer.kill()
    assert server.client.get(path).text == before


def test_a_quasi_test_is_drawn_at_its_scaled_deviance(finish, spec):
    models = [{"formula": f"cones ~ {terms}", "family": "poisson"} for terms in ("log(dbh)", "log(dbh) + wave")]
    job = finish("comparisons", data={"example": "fir"}, models=models, criterion="qaic")
    [[line]] = values(spec(job, "tests"), "rule")
    assert stats.chi2.sf(line["x"], 1) == pytest.approx(job["result"]["tests"][0]["p_value"])


def test_an_open_interval_ends_in_an_arrow(finish, spec):
    data = {"columns": {"x": list(range(8)), "y": [0, 0, 0, 1, 0, 1, 1, 1]}}
    job = finish("bootstraps", data=data, model={"formula": "y ~ x", "family": "binomial"}, seed=1)
    assert job["result"]["intervals"][1]["percentile_upper"] is None
    assert "x" in {row["name"] for rows in values(spec(job, "intervals"), "point") for row in rows}
