"""The plot of a fit suits its response."""

import numpy as np
import pytest
from scipy import stats

from support.samples import values

TIMES = 'Surv(last_seen, gone_by, type = "interval2") ~ dweibull(shape, scale)'


@pytest.fixture
def drawn(server, finish):
    def plot(data, model):
        job = finish("fits", data=data, model=model)
        assert server.client.get(job["plots"]["fit"]).text.startswith("<svg")
        estimates = {row["name"]: row["estimate"] for row in job["result"]["coefficients"]}
        return server.client.get(job["plots"]["fit"], params={"format": "json"}).json(), estimates

    return plot


def test_a_survival_curve_is_the_fit_beside_the_kaplan_meier_estimate(drawn):
    time, died = np.array([1, 2, 2, 3, 5, 8, 9, 12.0]), np.array([1, 1, 0, 1, 0, 1, 1, 0])
    spec, estimates = drawn({"columns": {"t": time.tolist(), "d": died.tolist()}}, "Surv(t, d) ~ dexp(rate)")
    steps, curve = values(spec, "line")
    truth = stats.ecdf(stats.CensoredData.right_censored(time, died == 0)).sf
    assert [row["y"] for row in steps] == pytest.approx(truth.evaluate([row["x"] for row in steps]), abs=1e-6)
    assert [row["y"] for row in curve] == pytest.approx([np.exp(-estimates["rate"] * row["x"]) for row in curve], 1e-5)


def test_survival_is_drawn_by_thirds_of_a_number(drawn):
    steps, curves = values(drawn({"example": "gobies"}, f"{TIMES}; log(scale) ~ density")[0], "line")
    assert len({row["group"] for row in steps}) == len({row["group"] for row in curves}) == 3


def test_the_probabilities_of_categories_sum_to_one_along_the_predictor(drawn):
    (curves,) = values(drawn({"example": "fir"}, "clm(cut(cones, c(-1, 10, 50, Inf)) ~ dbh)")[0], "line")
    places = np.unique([row["x"] for row in curves], return_inverse=True)[1]
    assert np.bincount(places, [row["y"] for row in curves]) == pytest.approx(1, abs=1e-5)


def test_a_mixtures_components_add_up_to_its_curve(drawn):
    spec, _ = drawn({"example": "fir"}, "dbh ~ mixture(dnorm(m1, s), dnorm(m2, s), weights = p)")
    *parts, whole = sorted(([row["count"] for row in rows] for rows in values(spec, "line")), key=sum)
    assert len(parts) == 2 and np.sum(parts, axis=0) == pytest.approx(whole, rel=1e-4)
