"""Twenty students download their own data, do the work in real R, and hand in what its console prints."""

from pathlib import Path

import numpy as np
import pytest

from analysing import columns
from courses.test_marking import runner
from running_r import in_r
from support.school import question
from wilks_readers.spreadsheets import table_csv

STUDENTS = 20
GLMS = {
    "gaussian": {},
    "precisions": {"precisions": "n"},
    "poisson": {"family": "poisson"},
    "binomial": {"family": "binomial", "link": "probit"},
    "gamma": {"family": "gamma", "link": "log"},
    "negbin": {"family": "negbin"},
}
CURVES = {"nls": "dnorm({}, s)", "mle2": "dnbinom(mu = {}, size = k)", "mle2_normal": "dnorm({}, s)"}


def study(family):
    """Few rows, so that R's conventions and those of maximum likelihood are well apart."""
    rng, rows = np.random.default_rng(1), 45 if family in ("negbin", "mle2") else 18
    x, g, n = rng.uniform(0.5, 4, rows).round(2), np.resize(["control", "+N", "-P"], rows), rng.integers(5, 20, rows)
    mean = 6 * x**0.7 if family in CURVES else np.exp(1.5 + 0.3 * x + 0.3 * (g == "+N"))
    y = {
        "poisson": rng.poisson(mean),
        "binomial": rng.binomial(n, mean / 30),
        "gamma": rng.gamma(4, mean / 4).round(2),
        **dict.fromkeys(["negbin", "mle2"], rng.negative_binomial(2, 2 / (2 + mean))),
    }.get(family, rng.normal(mean, 2).round(2))
    return columns(x=x, g=g, n=n, y=y) | {"levels": {"g": ["control", "+N", "-P"]}}


def homework(family):
    if family in GLMS:
        response, slope = "cbind(y, n - y)" if family == "binomial" else "y", "x"
        models = [{"formula": f"{response} ~ {terms}", **GLMS[family]} for terms in ("g", "x + g", "x * g")]
    else:
        models, slope = [{"formula": f"y ~ {CURVES[family].format(mean)}"} for mean in ("a * x", "a * x^b")], "b"
    one, two = {"model": models[1]}, {"models": models[:2]}
    named = {"models": [model | {"name": f"m{at}"} for at, model in enumerate(models[:2])]}
    questions = [
        question("aic", "aic", "fits", one),
        question("loglik", "loglik", "fits", one),
        question("estimate", f"coefficients[{slope}].estimate", "fits", one),
        question("estimates", "coefficients[*].estimate", "fits", one),
        question("se", f"coefficients[{slope}].se", "fits", one),
        question("p", f"coefficients[{slope}].p_value", "fits", one),
        question("summary", "coefficients", "fits", one, columns=["estimate", "se", "statistic", "p_value"]),
        question("interval", f"intervals[{slope}]", "profiles", one),
        question("in_table", f"intervals[{slope}]", "profiles", one),
        question("intervals", "intervals", "profiles", one, columns=["lower", "upper"]),
        question("test", "tests[0].p_value", "comparisons", {"models": models}),
        question("ranking", "table", "comparisons", two, columns=["k", "aic"]),
        question("best", "best", "comparisons", named),
    ]
    if family in GLMS:
        whole = {"model": models[2]}
        questions += [
            question("terms", "table[x + g].terms", "subsets", whole),
            question("model", "model", "fits", one),
            question("deltas", "table", "comparisons", two, columns=["delta", "weight"]),
            question("subsets", "table", "subsets", whole, columns=["k", "loglik", "delta", "weight"]),
            question("averaged", "averaged", "subsets", whole, columns=["estimate", "se"]),
            question("importance", "importance[*].weight", "subsets", whole),
        ]
    source = "y ~ dbinom(n, pnorm(a + b * x))" if family == "binomial" else models[1]
    return runner(*questions, data=study(family), personal={"method": "simulate", "model": source}, seed=1)


@pytest.mark.parametrize("family", [*GLMS, *CURVES])
def test_rs_own_output_earns_full_marks_and_each_slip_fails(family, tmp_path):
    assignment = homework(family)
    seats = [assignment.personalised(f"student-{number}") for number in range(STUDENTS)]
    files = [tmp_path / f"{number}.csv" for number in range(STUDENTS)]
    for file, (own, _) in zip(files, seats, strict=True):
        file.write_text(table_csv(own.table))
    reference = seats[0][1].questions[0].reference_levels["g"]
    wrongly_marked = []
    for (own, key), work in zip(
        seats, in_r(Path(__file__).with_name("students.R"), family, reference, *files), strict=True
    ):

        def mark(name, answer, own=own, key=key):
            return next(found for found in own.grade(key, {name: answer}, None).questions if found.name == name)

        for name, printed in work["right"]:
            # The family is chosen apart from the formula, and a form trims what is pasted into it.
            answer = {"formula": printed, **GLMS[family]} if name == "model" else printed.strip()
            if (found := mark(name, answer)).status != "correct":
                wrongly_marked.append((name, printed, found.feedback))
        for name, printed in work["slips"]:
            if mark(name, printed).status == "correct":
                wrongly_marked.append((name, printed, "A slip passed."))
    assert not wrongly_marked, "\n".join(line for case in wrongly_marked[:3] for line in case)
