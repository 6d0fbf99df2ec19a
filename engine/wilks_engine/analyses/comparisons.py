"""The analysis behind `/v1/comparisons`."""

import time

import numpy as np

from wilks_engine.causal.eligibility import Question
from wilks_engine.comparison.candidates import Candidates, fit_candidates
from wilks_engine.comparison.ranking import ranked
from wilks_engine.comparison.ratio_tests import NestedPair, deviance_between, ratio_test
from wilks_engine.inference.overdispersion import CommonDispersion, common_dispersion
from wilks_engine.inference.reference import Reference, inference_used, wald_reference
from wilks_engine.model.binding import bind_request, integration_of
from wilks_engine.phrases import suggestion
from wilks_engine.progress import Progress, portion
from wilks_engine.table import Tables
from wilks_schemas.base import Notice
from wilks_schemas.comparisons import ComparisonRequest, ComparisonResult, LikelihoodRatioTest
from wilks_schemas.problems import Refusal


def run_comparison(request: ComparisonRequest, tables: Tables, progress: Progress) -> ComparisonResult:
    """Information criteria and weights for a set of models, and likelihood ratio tests of those that are nested."""
    models, notices = bind_request(request, tables["data"], keep_impossible=True)
    _check_pairs(request, [model.name for model in models])
    question = Question(request.causal, models, request.subset) if request.causal else None
    fitting_share = 0.1 if request.test_method == "bootstrap" else 0.8
    found = fit_candidates(models, portion(progress, 0.0, fitting_share), keep_impossible=True)
    dispersion = common_dispersion(found.fits, request.criterion, request.c_hat)
    references = [wald_reference(fit, request.inference, dispersion.scale) for fit in found.fits]
    table, ranking_notices = ranked(found, references, request, dispersion.for_criteria, question)
    notices += found.notices() + dispersion.notices + ranking_notices
    if question:
        notices += question.notices(any(question.judge(model).eligible for model in models))
    seed, testing = tables.seed(request.seed), portion(progress, fitting_share, 1.0)
    tests, test_notices = _tests(found, references, dispersion, request, seed, tables.spare_seconds, testing)
    return ComparisonResult(
        best=table[0].name if table[0].eligible else None,
        subset=models[0].subset,
        criterion=request.criterion,
        level=request.level,
        inference=inference_used(references),
        integration=integration_of(*models),
        n=models[0].likelihood.n,
        c_hat=dispersion.c_hat,
        se_inflation=np.sqrt(dispersion.scale),
        table=table,
        tests=tests,
        seed=seed if any(test.replicates is not None for test in tests) else None,
        causal=question.summary() if question else None,
        warnings=notices + test_notices,
    )


def _tests(
    found: Candidates,
    references: list[Reference],
    dispersion: CommonDispersion,
    request: ComparisonRequest,
    seed: int,
    spare_seconds: float,
    progress: Progress,
) -> tuple[list[LikelihoodRatioTest], list[Notice]]:
    """Bootstraps that the request does not ask for share `spare_seconds`, and none may use over half of them."""
    places, notices = {fit.model.name: at for at, fit in enumerate(found.fits)}, []
    pairs = sorted(found.embeddings) if request.tests is None else []
    for at, (first, second) in enumerate(request.tests or ()):
        if first in places and second in places:
            pairs.append(_nested(found, at, places[first], places[second]))
        else:
            message = f"`{first} vs {second}` is not tested, since one of its models cannot give the data."
            notices.append(Notice(code="test_unavailable", message=message))
    unasked = request.tests is None and request.test_method == "auto"
    closing = time.monotonic() + (spare_seconds if unasked else np.inf)
    stops, logliks, tests = np.linspace(0, 1, len(pairs) + 1).tolist(), found.logliks, []
    for at, (small, large) in enumerate(pairs):
        name = f"{found.fits[small].model.name} vs {found.fits[large].model.name}"
        deviance = deviance_between(float(logliks[small]), float(logliks[large]))
        pair = NestedPair(name, references[small], references[large], found.embeddings[small, large], deviance)
        deadline = min(closing, time.monotonic() + spare_seconds / 2) if unasked and len(pairs) > 1 else closing
        test, own = ratio_test(pair, request, seed, deadline, portion(progress, stops[at], stops[at + 1]))
        full = found.fits[large]
        overdispersed = dispersion.notices and dispersion.scale == 1 and full.model.distribution.fixed_variance
        lenient = overdispersed or full.status == "limit" or any(notice.code == "small_sample" for notice in own)
        tests.append(test.model_copy(update={"lenient": True}) if lenient else test)
        notices += own
    return tests, notices


def _check_pairs(request: ComparisonRequest, names: list[str]) -> None:
    for at, pair in enumerate(request.tests or ()):
        for name in pair:
            if name not in names:
                hint, choices = suggestion(name, names)
                detail = f"No model is named `{name}`."
                raise Refusal("invalid_request", detail, hint, field=f"tests[{at}]", value=name, choices=choices)


def _nested(found: Candidates, position: int, first: int, second: int) -> tuple[int, int]:
    small, large = sorted((first, second), key=lambda at: found.fits[at].k)
    if (small, large) in found.embeddings:
        return small, large
    reduced, full = found.fits[small], found.fits[large]
    why = (
        f"`{reduced.model.name}` and `{full.model.name}` both have k = {full.k}, so neither is a reduction of the other"
        if reduced.k == full.k
        else f"No values of the parameters of `{full.model.name}` were found that turn it into `{reduced.model.name}`"
    )
    raise Refusal(
        "not_nested",
        f"{why}, and no likelihood ratio test applies.",
        "Leave the pair out of `tests`, and compare the two by AIC.",
        field=f"tests[{position}]",
    )
