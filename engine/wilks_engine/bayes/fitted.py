"""A sampled model, whether Wilks's own or a user's Stan program, and the table that describes it."""

import csv
import io
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.bayes.assignment import Assignment, assign_priors
from wilks_engine.bayes.laplace import MOST_MODES, LaplaceApproximation, joint_mode, laplace_approximation, starts_for
from wilks_engine.bayes.modes import separate_modes
from wilks_engine.bayes.posterior import Posterior, build_posterior
from wilks_engine.bayes.sampling import CHAINS, Chains, Draws, Sampler, draw, draw_program, sampling_notices
from wilks_engine.bayes.valid_region import within_constraints
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.tree import Name
from wilks_engine.model.binding import BoundModel, require_ml
from wilks_engine.model.mixed.effects import listed_effects
from wilks_engine.model.text.draft import pointing_at
from wilks_engine.phrases import counted, listed
from wilks_engine.progress import Progress
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.fits import GroupEffects
from wilks_schemas.posteriors import PosteriorCoefficient, Sampling, StanProgram
from wilks_schemas.problems import Refusal, within


@dataclass(frozen=True)
class Prepared:
    """A model with its priors, ready to be sampled."""

    model: BoundModel
    assignment: Assignment
    posterior: Posterior

    @property
    def defaults(self) -> list[str]:
        """The parameters for which the user gave no prior."""
        unset = [name for name, key in zip(self.model.names, self.assignment.keys, strict=True) if key is None]
        return unset + self.assignment.default_scales

    def prior_texts(self) -> dict[str, str]:
        """Each parameter's prior with any truncation, in Stan's notation: `normal(0, 5) T[0, ]`."""
        posterior, count = self.posterior, len(self.model.names)
        places, texts = dict(zip(self.model.names, range(count), strict=True)) | posterior.named_scales, {}
        for name, at in places.items():
            ends = [f"{end:g}" if np.isfinite(end) else "" for end in (posterior.lower[at], posterior.upper[at])]
            cut = posterior.priors[at].support != (posterior.lower[at], posterior.upper[at])
            texts[name] = (
                f"{(self.assignment.priors if at < count else posterior.priors)[at]}"
                + f" T[{ends[0]}, {ends[1]}]" * cut
            )
        return texts

    def notices(self) -> list[Notice]:
        """The model's own warnings, and one that states any default priors."""
        texts = self.prior_texts()
        message = (
            f"No prior was given for {counted(len(self.defaults), 'parameter')}, so weak ones were scaled to the data: "
            f"{listed(f'`{name}` ~ {texts[name]}' for name in self.defaults)}."
        )
        return [*self.model.notices, *[Notice(code="default_prior", message=message)] * bool(self.defaults)]


def prepare(model: BoundModel) -> Prepared:
    """Joins a model with its priors."""
    require_ml(model, "A posterior")
    if model.mixed and (size := model.mixed.integrand.design.size) > limits.SAMPLED_EFFECTS:
        detail = f"The model has {size:,} random effects, and Stan samples up to {limits.SAMPLED_EFFECTS:,}."
        raise Refusal(
            "limit_exceeded", detail, "With so many groups, /v1/profiles gives much the same.", field=model.field
        )
    with within(model.field), pointing_at(model.spec.places):
        assignment = assign_priors(model, model.spec.priors)
        # The fit has settled how many nodes any quadrature needs.
        model = assignment.mle.model if assignment.mle else model
        return Prepared(model, assignment, build_posterior(model, assignment))


@dataclass(frozen=True)
class Sampled:
    """The draws of a model or a Stan program, with their diagnostics."""

    name: str
    chains: Chains
    names: list[str]
    report: Sampling
    own: tuple[Prepared, LaplaceApproximation, Draws] | None = None
    """None for a Stan program."""

    def notices(self) -> list[Notice]:
        """Warnings of default priors, poor sampling and several modes."""
        count = separate_modes(self.own[1], self.own[2].u) if self.own and self.own[1].other_modes else 1
        notices = (self.own[0].notices() if self.own else []) + sampling_notices(self.report, multimodal=count > 1)
        if self.own and count > 1:
            message = (
                f"The draws are shared among {count} or more modes, and a mean or an interval may lie between them. "
                + "There may be further modes that were left out. " * (len(self.own[1].other_modes) + 1 == MOST_MODES)
                + "If they are one curve written in several ways, bound a parameter or move its prior."
            )
            notices.append(Notice(code="multiple_optima", message=message))
        return notices

    def table(self, level: float) -> list[PosteriorCoefficient]:
        """Each parameter's mode, moments, equal-tailed interval and diagnostics, as `posterior::summarise_draws`."""
        values = self.chains.values.reshape(self.report.draws, len(self.names))
        quantiles = np.quantile(values, [(1 - level) / 2, 0.5, (1 + level) / 2], axis=0)
        modes, texts, defaults = np.full(len(self.names), np.nan), {}, []
        if self.own and self.names:
            prepared, laplace, _ = self.own
            start = prepared.posterior.coefficients(laplace.centre[None])[0]
            modes[: len(start)] = joint_mode(prepared.posterior, start)
            texts, defaults = prepared.prior_texts(), prepared.defaults
        columns = {"mode": modes, "mean": values.mean(axis=0), "sd": values.std(axis=0, ddof=1)}
        columns |= zip(
            ("lower", "median", "upper", "rhat", "ess_bulk", "ess_tail", "mcse"),
            (*quantiles, *self.chains.mixing),
            strict=True,
        )
        return [
            PosteriorCoefficient(
                name=name,
                prior=texts.get(name),
                default_prior=name in defaults,
                **{key: column[at] for key, column in columns.items()},
            )
            for at, name in enumerate(self.names)
        ]

    def group_effects(self) -> list[GroupEffects]:
        """The posterior mean and SD of each random effect."""
        if not (self.own and (likelihood := self.own[0].model.mixed)):
            return []
        effects, design = self.own[2].effects, likelihood.integrand.design
        means, sds = effects.mean(axis=0), effects.std(axis=0, ddof=1)
        blocks = zip(self.own[0].model.random, design.sparsity.places, strict=True)
        return [row for each, places in blocks for row in listed_effects(each, means[places], sds[places])]

    def draws_csv(self) -> str:
        """The draws as CSV, with the columns of `posterior::draws_df`."""
        text, count = io.StringIO(), self.chains.values.shape[1]
        # A spreadsheet would run a name that starts like a formula.
        names = [f"'{name}" if name[0] in "=+-@\t\r" else name for name in self.names]
        csv.writer(text, lineterminator="\n").writerow([".chain", ".iteration", ".draw", *names])
        number = np.arange(CHAINS * count)
        rows = np.c_[
            number // count + 1, number % count + 1, number + 1, self.chains.values.reshape(len(number), len(names))
        ]
        np.savetxt(text, rows, "%.12g", ",")
        return text.getvalue()


def ready_to_sample(prepared: Prepared) -> tuple[Prepared, LaplaceApproximation]:
    """The model in coordinates that keep to its linear constraints, and the Laplace approximation in those.

    The modes come first, since they say on which side of each constraint the posterior lies.
    """
    starts = starts_for(prepared.posterior, prepared.assignment)
    laplace = laplace_approximation(prepared.posterior, starts)
    modes = prepared.posterior.coefficients(np.array([mode.centre for mode in laplace.modes]))
    if (posterior := within_constraints(prepared.posterior, modes)) is prepared.posterior:
        return prepared, laplace
    return replace(prepared, posterior=posterior), laplace_approximation(posterior, np.r_[modes, starts[:1]])


def sample_model(sampler: Sampler, prepared: Prepared, count: int, seed: int, progress: Progress) -> Sampled:
    """Takes `count` draws from each chain. A model with nothing to estimate needs no sampler."""
    model, posterior = prepared.model, prepared.posterior
    with within(model.field):
        if model.names:
            prepared, laplace = ready_to_sample(prepared)
            draws = draw(sampler, prepared.posterior, laplace, count, seed, progress)
        elif model.random:
            raise Refusal("invalid_model", "Every coefficient is fixed.", "Leave one to be estimated.")
        elif posterior.log_density(np.empty((1, 0)))[0] > -np.inf:
            nothing, shown = np.empty((CHAINS * count, 0)), Chains(np.empty((CHAINS, count, 0)), 0)
            laplace = LaplaceApproximation(np.empty(0), nothing[:0])
            draws = Draws(nothing, nothing, shown, shown.report(careful=False))
        else:
            raise Refusal("no_valid_start", "The model makes the data impossible.", "Check its fixed values.")
    return Sampled(
        model.name, draws.shown, [*model.names, *posterior.named_scales], draws.report, (prepared, laplace, draws)
    )


def sample_program(
    sampler: Sampler,
    program: StanProgram,
    source: tuple[Evaluator, Array] | None,
    count: int,
    seed: int,
    progress: Progress,
) -> Sampled:
    """Samples a user's Stan program. Data that the request leaves out come from `source`: a dataset and its rows."""
    with within("stan"):
        inputs = sampler.inputs_of(program.stan)
    data = {name: program.stan_data[name] if name in program.stan_data else _from_data(name, source) for name in inputs}
    if unknown := program.stan_data.keys() - inputs.keys():
        raise Refusal("invalid_request", f"The program declares no data `{min(unknown)}`.", None, field="stan_data")
    with within("stan"):
        chains, report = draw_program(
            lambda tuning, done: sampler.sample_program(program.stan, data, tuning, done), count, seed, progress
        )
    return Sampled(program.name, chains, list(chains.names), report)


def _from_data(name: str, source: tuple[Evaluator, Array] | None) -> Any:
    """Text is given as the numbers of its levels, from 1."""
    if source and name in source[0].table.columns:
        column = source[0].variable(Name(name))
        values = column.values[source[1]] + (column.kind == "text")
        if np.isfinite(values).all():
            return (
                values.astype(int) if np.all((values == np.rint(values)) & (np.abs(values) < 2**31)) else values
            ).tolist()
        raise Refusal(
            "invalid_values", f"`{name}` has missing values.", "Leave those rows out with `subset`.", field="stan"
        )
    if source and name == "N":
        return len(source[1])
    raise Refusal(
        "invalid_request", f"The program needs the data `{name}`.", "Give it in `stan_data`.", field="stan_data"
    )
