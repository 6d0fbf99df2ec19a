"""R's own calls, pasted into Wilks and run in R."""

import csv
from pathlib import Path

import numpy as np
import pytest

from analysing import columns, refusal, run
from kinds import COLUMNS
from running_r import in_r

STUDY = {
    key: COLUMNS[key]
    for key in ("x", "visit", "region", "time", "died", "amount", "real", "biomass", "count", "eggs", "rating")
}
STUDY |= {"died": COLUMNS["died"] * 1, "w": np.arange(120) % 3 + 1}
CALLS = [
    "lm(real ~ x, data = d, weights = w)",
    "lm(real ~ ns(visit, df = 4) + cut(x, c(-Inf, 0, 0.5, Inf)), d)",
    "lm(real ~ ns(visit, knots = c(-0.5, 0.2), Boundary.knots = c(-0.9, 0.9)), d)",
    "lm(real ~ cut(x, c(-1, 0.1234, 1), right = FALSE), d)",
    "lm(real ~ 0 + bs(visit, df = 6, intercept = TRUE) + bs(x, degree = 1, knots = 0), d)",
    "lm(real ~ ns(pmax(visit, 0), 4) + cut(eggs, c(0, 2, 8), c('few', 'many'), include.lowest = TRUE), d)",
    "glm(count ~ cut(x, 3), poisson, d)",
    "glm(eggs / 8 ~ x, binomial(link = 'probit'), d, weights = 8 + 0 * w)",
    "glm(died ~ x, family = 'binomial', data = d, weights = w)",
    "glm(count ~ x, poisson(), d, w, offset = log(w), na.action = na.omit)",
    "MASS::glm.nb(count ~ x, data = d)",
    "lmer(real ~ x + (1 | region), d)",
    "lmer(real ~ x + (1 | region), d, REML = FALSE, weights = w, control = lmerControl(optimizer = 'bobyqa'))",
    "glmmTMB(count ~ x + (1 | region), d, nbinom2, ziformula = ~ visit)",
    "glmmTMB(count ~ x, data = d, family = truncated_poisson, zi = ~ .)",
    "glmmTMB(count ~ x, data = d, family = nbinom1, ziformula = ~ 1, dispformula = ~ visit)",
    "glmmTMB(biomass ~ x + (1 | region), data = d, family = tweedie)",
    "glmmTMB(biomass ~ x, data = d, family = ziGamma(link = 'log'), ziformula = ~ x)",
    "glmmTMB(real ~ x, data = d, dispformula = ~ x)",
    "zeroinfl(count ~ x, data = d)",
    "zeroinfl(count ~ x | visit, data = d, dist = 'geometric', link = 'cloglog')",
    "hurdle(count ~ x + offset(visit), data = d, dist = 'negbin')",
    "hurdle(count ~ x | 1, data = d, offset = visit, weights = w)",
    "polr(ordered(rating) ~ x, d, w, method = 'probit')",
    "survreg(Surv(time, died) ~ x, d, dist = 'lognormal')",
]


@pytest.fixture(scope="module")
def from_r(tmp_path_factory):
    folder = tmp_path_factory.mktemp("calls")
    with (folder / "d.csv").open("w", newline="") as file:
        csv.writer(file).writerows([STUDY, *zip(*STUDY.values(), strict=True)])
    (folder / "calls.R").write_text("\n".join(CALLS) + "\n")
    return dict(
        zip(CALLS, in_r(Path(__file__).with_name("r_calls.R"), folder / "d.csv", folder / "calls.R"), strict=True)
    )


@pytest.mark.parametrize("call", CALLS)
def test_a_call_means_what_it_does_in_r(from_r, call):
    fit, theirs = run("fits", columns(**STUDY), model=call, integration="laplace"), from_r[call]
    assert fit.loglik == pytest.approx(theirs["loglik"], abs=2e-4)
    if call.startswith("lm("):
        ours = [(row.name, row.estimate) for row in fit.coefficients[:-1]]
        assert ours == [(name, pytest.approx(value, rel=1e-7)) for name, value in theirs["coefficients"].items()]
        at = {"columns": {"x": [-0.3, 0.9], "visit": [0.2, 1.3], "eggs": [2, 2]}}
        means = [row.mean for row in run("predictions", columns(**STUDY), model=call, at=at).predictions]
        assert means == pytest.approx(theirs["predicted"], rel=1e-7)


@pytest.mark.parametrize(
    "call",
    [
        "lm(real ~ x, subset = x > 0)",
        "lm(real ~ x, data = subset(d, x > 0))",
        "lm(real ~ x, contrasts = list(x = 'contr.sum'))",
        "lm(f, d)",
        "glm(count ~ x, family = quasi)",
        "glm(count ~ x, method = 'brglmFit')",
        "glmer(count ~ (1 | region), d, poisson, nAGQ = 0)",
        "glmmTMB(amount ~ x, family = lognormal)",
        "hurdle(count ~ x, zero.dist = 'poisson')",
        "hurdle(count ~ x, link = 'cloglog')",
        "gam(real ~ s(x))",
        "system('ls', real ~ x)",
    ],
)
def test_what_cannot_be_honoured_is_refused(call):
    assert refusal("fits", columns(**STUDY), model=call).position.text == call
