"""What fits, comparisons, intervals, predictions and checks say, and what they do not."""

from collections.abc import Iterable, Iterator, Sequence

from wilks_engine.phrases import counted, quoted
from wilks_schemas.bootstraps import BootstrapResult
from wilks_schemas.comparisons import ComparisonResult, LikelihoodRatioTest
from wilks_schemas.diagnostics import DiagnosticsResult
from wilks_schemas.fits import FitResult
from wilks_schemas.predictions import PredictionResult
from wilks_schemas.profiles import Limits, ProfileResult
from wilks_schemas.regions import RegionResult
from wilks_schemas.terms import TermTest
from wilks_service.reports.text.eligibility import among
from wilks_service.reports.text.sections import MOST_DETAILED, criterion_name, percent, shown

WEIGHTS = (
    "A weight is a model's share of the support among these candidates. It is not the chance that the model is "
    "true, and the best of them may still fit badly."
)
LAPLACE = (
    "The random effects are integrated out by Laplace's approximation, as in glmmTMB. It is rough where groups hold "
    "only a few binary rows or small counts."
)
QUASI = (
    "A quasi family gives a mean and a variance, but no likelihood and no AIC. Its errors and tests allow for the "
    "dispersion `c_hat`, which is estimated from the scatter about the fit."
)
ZEROS = "A coefficient that the lasso sets to zero may still have an effect: a correlated term can stand in for it."


def is_quasi(distribution: str) -> bool:
    return distribution.startswith("quasi")


def fit(result: FitResult) -> Iterator[str]:
    if result.penalty:
        yield "The penalty pulls these estimates towards zero, so they have no standard errors and no AIC."
        if result.penalty.alpha > 0:
            yield ZEROS
    elif result.converged:
        yield (
            QUASI
            if is_quasi(result.distribution)
            else f"Under this model, these estimates give the {counted(result.n, 'observation')} their highest "
            "likelihood."
        )
        yield _wald_intervals(result)
        yield "An interval that covers zero does not show that there is no effect."
        yield from _explained(result)
        yield from _random_effects(result)
    else:
        yield "The fit did not end at a finite maximum. Read the warnings before using any of its estimates."


def _wald_intervals(result: FitResult) -> str:
    if result.inference != "finite_sample":
        return (
            f"The p-values and {percent(result.level)} Wald intervals assume that the model is right and that its "
            "log-likelihood is quadratic. Profile intervals drop the second assumption."
        )
    if is_quasi(result.distribution):
        return "Intervals and p-values use Student's t, since the dispersion is itself an estimate."
    if result.groups:
        return "The coefficients' intervals and p-values use Student's t, with Satterthwaite's degrees of freedom."
    return (
        "Errors, intervals and p-values use Student's t, and the SD's limits the chi-square. They assume normal "
        "errors, and are exact if the mean is linear in its coefficients."
    )


def _explained(result: FitResult) -> Iterator[str]:
    if result.deviance_explained is not None:
        yield (
            "`deviance_explained` is the share of a constant mean's deviance that the model removes. It never falls "
            "when a term is added, so it cannot choose among models."
        )
    if result.r2_marginal is not None:
        yield (
            "`r2_marginal` is the share of the variance that the fixed effects explain, on the link's scale. "
            "`r2_conditional` adds the share of the random effects."
        )


def _random_effects(result: FitResult) -> Iterator[str]:
    if result.reml:
        yield "The fit is by REML, so its log-likelihood and AIC compare only with those of the same fixed effects."
    elif result.integration == "exact":
        yield "The fit is by maximum likelihood. `lmer` uses REML unless told not to, which gives slightly larger SDs."
    elif result.integration == "laplace":
        yield LAPLACE
    elif result.r_laplace_loglik is not None:
        yield (
            f"The random effects are integrated out by quadrature with {result.nodes} nodes. glmmTMB and `glmer` use "
            f"Laplace's approximation, which gives a log-likelihood of {shown('loglik', result.r_laplace_loglik)}."
        )
    if result.groups:
        yield "The coefficients are those of a typical group. For an SD among groups, use its profile interval."


def comparison(result: ComparisonResult) -> Iterator[str]:
    name = criterion_name(result.criterion)
    others = [row for row in result.table if row.name != result.best and row.delta is not None]
    if result.best is None:
        yield "No model could be ranked. The warnings say why."
    elif not others:
        yield f"`{result.best}` is the only model that could be ranked, so its weight says nothing in its favour."
    else:
        close = [row.name for row in others if (row.delta or 0) <= 2]
        yield f"{among(result)}`{result.best}` has the lowest {name}. " + (
            f"With {quoted(close)} within 2 units of it, the data do not single out one model."
            if close
            else f"The next, `{others[0].name}`, is {shown('delta', others[0].delta)} units behind."
        )
        yield WEIGHTS
    if result.integration == "laplace":
        yield LAPLACE
    if len(result.table) > MOST_DETAILED:
        yield f"Estimates are shown for the first {MOST_DETAILED} models. The JSON has those of all."
    tested = {test.name: test.p_value for test in result.tests if test.p_value is not None}
    if rejected := [test for test, p in tested.items() if p <= 0.05]:
        yield (
            f"In {quoted(rejected, 4)}, the larger model gains more than chance would usually give it if the reduced "
            "one were true (p ≤ 0.05). That does not say that the effect is large."
        )
        yield from doubts(result.tests, rejected)
    if kept := [test for test, p in tested.items() if p > 0.05]:
        yield (
            f"In {quoted(kept, 4)}, the reduced model is not rejected at the 5% level. Keeping it does not show that "
            "there is no effect: the data may be too few to find one."
        )
    if len(tested) > 1:
        yield f"The {len(tested)} p-values are not adjusted for their number."


def doubts(tests: Iterable[LikelihoodRatioTest | TermTest], rejected: list[str]) -> Iterator[str]:
    """Of the `rejected` whose test rejects too often."""
    if doubted := [test.name for test in tests if test.lenient and test.name in rejected]:
        yield f"But the p-value of {quoted(doubted, 4)} may be too small, for the reason in the warnings."


def curve_name(result: ProfileResult) -> str:
    """Only a quasi family has a profile but no log-likelihood."""
    quasi = any(point.nll is None for curve in result.curves for point in curve.points)
    return "quasi-likelihood" if quasi else "log-likelihood"


def profile(result: ProfileResult) -> Iterator[str]:
    yield (
        f"Each {percent(result.level)} interval spans the values at which the {curve_name(result)}, with all else "
        f"refitted, is within {result.cutoff_delta:.2f} of its maximum. Where it differs from the Wald interval, "
        "prefer it."
    )
    if result.inference == "finite_sample":
        yield "That cutoff is from the F distribution, which allows for the scatter having been estimated."
    if exact := [row.name for row in result.intervals if row.method == "chisq"]:
        yield f"The limits of {quoted(exact)} are not at the cutoff: they are the SD's own, from the chi-square."
    yield from _limits(result.intervals)


def region(result: RegionResult) -> Iterator[str]:
    if result.extent:
        yield (
            f"The {percent(result.level)} region holds the pairs of {quoted(row.name for row in result.extent)} whose "
            f"log-likelihood is within {result.cutoff_delta:.2f} of the maximum. It covers both at once, so its "
            "limits are not either one's own interval."
        )
        yield from _limits(result.extent)
    if result.points:
        yield "A point that is inside is compatible with the data under this model. That does not make it the truth."


def bootstrap(result: BootstrapResult) -> Iterator[str]:
    yield (
        f"The intervals come from refitting {result.replicates:,} datasets that were simulated from the fit, and are "
        "corrected for bias and skew. Another seed would move them a little."
    )
    yield from _limits(result.intervals)


def prediction(result: PredictionResult) -> Iterator[str]:
    banded = any(row.prediction_lower is not None for row in result.predictions)
    yield (
        f"`lower` and `upper` enclose {f'`{result.of}`' if result.of else f'the mean of `{result.response}`'}, with "
        f"{percent(result.level)} confidence. {'The prediction limits are for one new observation. ' * banded}The "
        "figures assume that the model holds at these rows, and do not say what would follow from changing a predictor."
    )
    if result.group and any(row.group_lower is not None for row in result.predictions):
        meaning = "the mean over all groups" if result.group == "average" else "that of a group whose effects are 0"
        yield (
            f"Where a row names no fitted group, its mean is {meaning}. `group_lower` and `group_upper` enclose the "
            "mean of one new group."
        )
    if len(result.models) > 1:
        yield WEIGHTS


def diagnostics(result: DiagnosticsResult) -> Iterator[str]:
    if failed := [check.name for check in result.checks if not check.passed]:
        yield (
            f"The data differ in {quoted(failed)} from datasets simulated from the fit. Intervals and tests that "
            "rest on this model may mislead."
        )
    else:
        yield (
            "No check tells the data from datasets simulated from the fit. That does not show that the model is "
            "right: with few observations, poor models pass too."
        )


def _limits(rows: Sequence[Limits]) -> Iterator[str]:
    if endless := [row.name for row in rows if "unbounded" in (row.lower_status, row.upper_status)]:
        yield f"On at least one side the data set no limit to {quoted(endless)}. See the warnings."
    yield "These limits assume that the model is right, and that it was chosen before the data were seen."
