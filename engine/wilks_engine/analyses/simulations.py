"""The analysis behind `/v1/simulations`."""

from bisect import bisect_left
from dataclasses import replace
from functools import partial

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.comparison.candidates import Candidates, fit_candidates
from wilks_engine.comparison.ratio_tests import p_value
from wilks_engine.distributions.observed import Observed
from wilks_engine.inference import criteria
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.prediction.events import events_of
from wilks_engine.inference.prediction.grid import automatic_grid
from wilks_engine.inference.reference import Reference, inference_used, reference_of
from wilks_engine.inference.resampling import Refits, Simulator, refit
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.new_rows import NewRows, bind_new_rows, blamed_on, columns_read, new_evaluator
from wilks_engine.progress import Progress
from wilks_engine.row_labels import labelled_rows
from wilks_engine.seeds import stream
from wilks_engine.selection.simulation_design import design_simulation
from wilks_engine.selection.term_selection import TermSelection
from wilks_engine.selection.true_values import true_coefficients
from wilks_engine.table import Tables
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.problems import Refusal
from wilks_schemas.simulations import (
    Accuracy,
    PointAccuracy,
    Power,
    SimulatedModel,
    SimulationRequest,
    SimulationResult,
)

_GRID_STEPS = 25
_EXAMPLES = 20


def run_simulation(request: SimulationRequest, tables: Tables, progress: Progress) -> SimulationResult:
    """Draws datasets from a true model and refits the candidates to each.

    It gives the bias, variance and mean squared error of their predictions and estimates, the power of each nested
    likelihood ratio test, and how often each criterion or the lasso selects each model or term.
    """
    seed = tables.seed(request.seed)
    replicates = max(request.replicates or (200 if request.select else 1000), request.save)
    design, bound = design_simulation(request, tables["data"], seed)
    truth, models = design.truth, [model for field, model in bound.items() if field != "select"]
    selection = TermSelection(bound["select"], truth) if "select" in bound else None
    found = fit_candidates(models, lambda _: None) if models else Candidates([], [], [])
    readers = [*models, truth.model]
    at, along = (tables["at"], None) if "at" in tables else automatic_grid(readers, None, _GRID_STEPS)
    if replicates * sum(at.rows + len(model.names) for model in models) > limits.CELLS:
        detail = f"The study would keep more than {limits.CELLS:,} predictions and estimates."
        raise Refusal("limit_exceeded", detail, "Ask for fewer replicates or points.", field="replicates")
    with blamed_on("at"):
        *new, new_truth = [bind_new_rows(model, new_evaluator(model, at), np.arange(at.rows)) for model in readers]
    # A `cbind` predicts a probability and a `size` a count. All are judged on the truth's scale.
    new = [
        rows if rows.trials is None or new_truth.trials is None else replace(rows, trials=new_truth.trials)
        for rows in new
    ]
    simulator = Simulator(truth, replicates, seed, 10 if selection else 250)

    def work(part: int) -> dict[str, Array]:
        observed = simulator.draw(part)
        outcome = {"picked": selection.choose(observed, stream(seed, 4, part))} if selection else {}
        for number, (fit, rows) in enumerate(zip(found.fits, new, strict=True)):
            refits = _refit(fit, observed)
            failed = np.where(refits.succeeded, 0.0, np.nan)
            values = np.c_[refits.loglik, _means(fit.model, rows, refits.theta), refits.limits]
            outcome[f"{number}"] = values + failed[:, None]
            outcome[f"{number} fitted"] = refits.succeeded
        return outcome

    parts = tables.share(work, len(simulator.sizes), progress) if bound else [{}]
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    logliks = np.reshape([joined[f"{number}"][:, 0] for number in range(len(models))], (len(models), replicates))
    true_means, points = _means(truth.model, new_truth, truth.theta[None])[0], labelled_rows(at, columns_read(readers))
    chosen, rows = _chosen(found, logliks, truth.model.likelihood.n), []
    for number, model in enumerate(models):
        means, values = np.hsplit(joined[f"{number}"][joined[f"{number} fitted"], 1:], [at.rows])
        known = true_coefficients(model, truth)
        predictions = [
            PointAccuracy(at=cells, **_accuracy(label, true, draws).model_dump())
            for (label, cells), true, draws in zip(points, true_means, means.T, strict=True)
        ]
        biases, variances = np.array([(row.bias, row.variance) for row in predictions], float).reshape(-1, 2).T
        summary = SimulatedModel(
            name=model.name,
            failed=replicates - len(means),
            squared_bias=np.mean(biases**2),
            variance=variances.mean(),
            mse=np.mean(biases**2 + variances),
            predictions=predictions,
            coefficients=[_accuracy(name, known.get(name), values[:, j]) for j, name in enumerate(model.names)],
            examples=means[:_EXAMPLES].tolist(),
            **{f"chosen_by_{name}": shares[number] for name, shares in chosen.items()},
        )
        rows.append(summary)
    saved: list[str] = []
    for part in range(len(simulator.sizes)):
        if wanted := min(request.save - len(saved), simulator.sizes[part]):
            for observed in map(simulator.draw(part).select, range(wanted)):
                saved.append(tables.keep(design.table(observed), f"simulated-{seed}-{len(saved) + 1}"))
    references = [reference_of(fit, request.inference) for fit in found.fits]
    tests, notices = _powers(found, references, logliks, request.test_level)
    notices += [
        Notice(code="refits_failed", message=f"`{row.name}` could not be fitted {row.failed:,} times.", model=row.name)
        for row in rows
        if row.failed
    ]
    return SimulationResult(
        n=truth.model.likelihood.n,
        replicates=replicates,
        seed=seed,
        inference=inference_used(references),
        truth=true_coefficients(truth.model, truth),
        true_terms=selection.true_names() if selection else [],
        along=along,
        models=sorted(rows, key=lambda row: np.inf if row.mse is None else row.mse),
        tests=tests,
        selection=selection.summaries(joined["picked"]) if selection else [],
        datasets=saved,
        warnings=[*design.notices, *truth.model.notices, *notices],
    )


def _refit(fit: Fit, observed: Observed) -> Refits:
    """A linear curve through every point has no likelihood to speak of, but it does have predictions."""
    model = fit.model
    if not (model.structure.separable and model.structure.linear.sum() >= model.likelihood.n):
        return refit(fit, observed, search=bool(fit.others), past_infinity=True)
    start = np.tile(fit.theta, (len(observed.y), 1))
    theta = model.likelihood.with_response(observed).project(start, np.ones(start.shape, bool))
    return Refits(theta, theta, np.full(len(theta), np.nan), np.isfinite(theta.sum(axis=1)))


def _means(model: BoundModel, rows: NewRows, theta: Array) -> Array:
    """With random effects, on average over groups, since each replicate draws its own.

    Categories have no mean, and the probability of the last stands in its place.
    """
    distribution = [model.distribution, *events_of(model, ()).values()][-1]
    if rows.groups:
        groups = replace(rows.groups, effects=np.full(rows.groups.effects.shape, -1))
        means = groups.moments(distribution, theta, groups.fitted_shifts(theta), rows.trials, average=True).mean
    else:
        means = distribution.mean(rows.curve.arguments(theta), rows.trials)
    return np.where(rows.estimable, means, np.nan)


def _accuracy(name: str, truth: float | None, draws: Array) -> Accuracy:
    draws = draws if len(draws) else np.full(1, np.nan)
    mean, variance, bias = draws.mean(), draws.var(), draws.mean() - (np.nan if truth is None else truth)
    lower, upper = np.quantile(draws, [0.025, 0.975], method="nearest")
    mse = bias**2 + variance
    return Accuracy(name=name, truth=truth, mean=mean, bias=bias, variance=variance, mse=mse, lower=lower, upper=upper)


def _chosen(found: Candidates, logliks: Array, n: int) -> dict[str, Array]:
    """For each criterion, the share of replicates in which each model has its least value."""
    k, shares = np.reshape([fit.k for fit in found.fits], (-1, 1)), {}
    for name, values in criteria.all_criteria(logliks, k, n, np.nan).items():
        if not name.startswith("q") and found.fits:
            winners = np.nanargmin(values[:, np.isfinite(values).any(axis=0)].round(6), axis=0)
            wins = np.bincount(winners, minlength=len(values)) / np.float64(len(winners))
            shares[str(name)] = np.where(np.isfinite(values).any(axis=1), wins, np.nan)
    return shares


def _powers(
    found: Candidates, references: list[Reference], logliks: Array, level: float
) -> tuple[list[Power], list[Notice]]:
    """For each nested pair, the share of replicates that reject the smaller model at `level`, with its binomial SE."""
    rows, notices = [], []
    for (small, large), embedding in sorted(found.embeddings.items()):
        name = f"{found.fits[small].model.name} vs {found.fits[large].model.name}"
        deviances = 2 * np.maximum(logliks[large] - logliks[small], 0.0)
        if embedding.place not in ("interior", "edge"):
            message = f"`{name}` needs a bootstrap of its own in every replicate, so its power is not given."
            notices.append(Notice(code="test_unavailable", message=message))
        elif len(deviances := deviances[np.isfinite(deviances)]):
            test = partial(p_value, references[small], references[large], boundary=embedding.place == "edge")
            # The p-value falls as the deviance rises, so bisection finds how many replicates fail to reject.
            accepted = bisect_left(np.sort(deviances), True, key=lambda at: test(at)[0] <= level)
            power = (len(deviances) - accepted) / len(deviances)
            se = np.sqrt(power * (1 - power) / len(deviances))
            rows.append(Power(name=name, method=test(deviances[0])[1], power=power, se=se, replicates=len(deviances)))
    return rows, notices
