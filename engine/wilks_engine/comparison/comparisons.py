"""The analysis behind `/v1/comparisons`."""

import numpy as np

from wilks_engine.causal.eligibility import Question
from wilks_engine.comparison.candidates import Candidates, fit_candidates
from wilks_engine.comparison.ranking import common_c_hat, ranked
from wilks_engine.comparison.ratio_tests import NestedPair, deviance_scale, ratio_test
from wilks_engine.likelihood.model import bind_request
from wilks_engine.phrases import suggestion
from wilks_engine.progress import Progress, portion
from wilks_engine.table import Tables
from wilks_schemas.comparisons import ComparisonRequest, ComparisonResult
from wilks_schemas.problems import Refusal


def run_comparison(request: ComparisonRequest, tables: Tables, progress: Progress) -> ComparisonResult:
    models, notices = bind_request(request, tables["data"])
    asked = _asked_pairs(request, [model.name for model in models])
    question = Question(request.causal, models, request.subset) if request.causal else None
    fitting_share = 0.1 if request.test_method == "bootstrap" else 0.8
    found = fit_candidates(models, portion(progress, 0.0, fitting_share))
    c_hat, dispersion_notices = common_c_hat(found, request)
    table, ranking_notices = ranked(found, request, c_hat, question)
    notices += found.notices() + dispersion_notices + ranking_notices
    if question:
        notices += question.notices(any(question.judge(model).eligible for model in models))

    pairs = sorted(found.embeddings) if asked is None else [_nested(found, at, *pair) for at, pair in enumerate(asked)]
    seed, scale = tables.seed(request.seed), deviance_scale(request.criterion, c_hat)
    stops, logliks = np.linspace(fitting_share, 1, len(pairs) + 1).tolist(), found.logliks
    tests = []
    for at, (small, large) in enumerate(pairs):
        gain = float(logliks[large] - logliks[small])
        # Below the solver's precision a loss is a tie. A greater one means that the full model's search failed.
        deviance = 2 * max(gain, 0.0) if gain > -1e-4 else np.nan
        pair = NestedPair(found.fits[small], found.fits[large], found.embeddings[small, large], deviance)
        test, test_notices = ratio_test(pair, request, scale, seed, portion(progress, stops[at], stops[at + 1]))
        tests.append(test)
        notices += test_notices
    return ComparisonResult(
        best=table[0].name if table[0].eligible else None,
        criterion=request.criterion,
        n=models[0].likelihood.n,
        c_hat=c_hat,
        table=table,
        tests=tests,
        seed=seed if any(test.replicates is not None for test in tests) else None,
        causal=question.summary() if question else None,
        warnings=notices,
    )


def _asked_pairs(request: ComparisonRequest, names: list[str]) -> list[tuple[int, int]] | None:
    if request.tests is None:
        return None
    for at, pair in enumerate(request.tests):
        for name in pair:
            if name not in names:
                hint, choices = suggestion(name, names)
                detail = f"No model is named `{name}`."
                raise Refusal("invalid_request", detail, hint, field=f"tests[{at}]", value=name, choices=choices)
    return [(names.index(first), names.index(second)) for first, second in request.tests]


def _nested(found: Candidates, position: int, first: int, second: int) -> tuple[int, int]:
    small, large = sorted((first, second), key=lambda at: found.fits[at].k)
    if (small, large) in found.embeddings:
        return small, large
    reduced, full = found.fits[small], found.fits[large]
    why = (
        f"`{reduced.model.name}` and `{full.model.name}` both have k = {full.k}, so neither is a reduction of the other"
        if reduced.k == full.k
        else f"No values of the parameters of `{full.model.name}` turn it into `{reduced.model.name}`"
    )
    raise Refusal(
        "not_nested",
        f"{why}, and no likelihood ratio test applies.",
        "Leave the pair out of `tests`, and compare the two by AIC.",
        field=f"tests[{position}]",
    )
