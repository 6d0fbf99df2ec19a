"""The analysis behind `/v1/terms`."""

import numpy as np

from wilks_engine.causal.term_effects import TermEffects
from wilks_engine.inference.fit import Fit, require_maximum
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.notices import fit_notices
from wilks_engine.inference.overdispersion import dispersion, overdispersion_notices
from wilks_engine.inference.reference import inference_used, reference_of, wald_reference
from wilks_engine.inference.satterthwaite import restricted_if_linear
from wilks_engine.inference.small_samples import narrow_interval_notices
from wilks_engine.model.binding import BoundModel, bind_request, integration_of, restated, without_aliased
from wilks_engine.progress import Progress, portion
from wilks_engine.selection.model_space import ModelSpace, model_terms
from wilks_engine.selection.terms.pairs import fixed_pairs, random_pairs
from wilks_engine.selection.terms.reduced_fits import ReducedFits
from wilks_engine.selection.terms.tester import Tester
from wilks_engine.table import Tables
from wilks_schemas import limits
from wilks_schemas.problems import Refusal
from wilks_schemas.terms import TermsRequest, TermsResult


def run_terms(request: TermsRequest, tables: Tables, progress: Progress) -> TermsResult:
    """Type II tests and changes in AIC. As `car::Anova` and `drop1`, or lmerTest's `anova` and `ranova`.

    Fixed terms change the likelihood that REML maximises, so their deviances are always those of maximum likelihood.
    """
    (model,), notices = bind_request(request, tables["data"], keep_aliased=True)
    count = _count_terms(model)
    effects = TermEffects(request.causal, model, request.subset) if request.causal else None
    by_ml = restated(model, keep_aliased=True, reml=False) if model.spec.reml else model
    whole = require_maximum(maximise(full_rank := without_aliased(by_ml)))
    restricted = _restricted(whole, model, request)
    wald = wald_reference(restricted, "asymptotic" if request.resamples() else request.inference)
    tester, tests = Tester(request, tables.seed(request.seed), tables.spare_seconds), []
    random = list(random_pairs((stated := restricted if model.spec.reml else whole).model))
    stops = np.linspace(0.1, 1, count + len(random) + 1).tolist()[count:]
    if count:
        every = whole.model if full_rank is by_ml else restated(whole.model, keep_aliased=True)
        fits = ReducedFits(space := ModelSpace(every, [], count), whole)
        pairs = list(fixed_pairs(space))
        tests = tester.fixed_tests(fits, pairs, wald if wald.satterthwaite else None, portion(progress, 0.1, stops[0]))
        for at, pair in enumerate(pairs) if effects else ():
            effect, reason = effects.of(pair.term.columns, space.model_of(pair.full))  # type: ignore[union-attr]
            tests[at] = tests[at].model_copy(update={"effect": effect, "reason": reason})
        whole = fits.whole
    tests += [
        tester.random_test(stated, pair, portion(progress, *stops[at : at + 2])) for at, pair in enumerate(random)
    ]
    overdispersed = overdispersion_notices(whole, pearson := dispersion(whole))
    # Tests of a linear mixed model that asks for maximum likelihood are as lenient as its intervals are narrow.
    narrow = narrow_interval_notices(wald) if wald.satterthwaite else []
    if overdispersed or whole.status == "limit":
        tests = [
            test.model_copy(update={"lenient": True}) if overdispersed or test.method == "chisq" else test
            for test in tests
        ]
    notices += fit_notices(restricted if wald.satterthwaite else whole) + overdispersed + narrow + tester.notices
    return TermsResult(
        name=model.name,
        distribution=model.distribution.name,
        n=model.likelihood.n,
        inference=inference_used([wald, reference_of(whole, request.inference)]),
        integration=integration_of(model),
        reml=restricted.model.spec.reml,
        c_hat=pearson.c_hat if pearson else whole.model.spec.dispersion,
        terms=tests,
        seed=tester.seed if any(test.replicates is not None for test in tests) else None,
        causal=effects.summary() if effects else None,
        warnings=notices + (effects.notices() if effects else []),
    )


def _count_terms(model: BoundModel) -> int:
    """The fixed ones."""
    if not (count := len(model_terms(model))) and not model.random:
        hint = "Write a GLM formula such as `y ~ a + b`, or a line such as `a ~ group`. For a curve's own parameters, "
        raise Refusal("invalid_model", "The model has no terms to test.", f"{hint}see /v1/profiles.", field="model")
    if count > limits.TESTED_TERMS:
        detail = f"The model has {count:,} terms; up to {limits.TESTED_TERMS} can be tested."
        raise Refusal("limit_exceeded", detail, "/v1/fits tests each coefficient.", field="model")
    return count


def _restricted(whole: Fit, stated: BoundModel, request: TermsRequest) -> Fit:
    """The fit by REML, if the model asks for that or its F tests need it; otherwise `whole`."""
    if stated.spec.reml:
        model = without_aliased(stated)
    else:
        model = whole.model if request.resamples() else restricted_if_linear(whole.model, request.inference)
    return whole if model is whole.model else require_maximum(maximise(model, [whole.theta[None]]))
