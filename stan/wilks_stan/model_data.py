"""Writes a posterior as the data of programs/model.stan."""

from typing import Any

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.bayes.laplace import LaplaceApproximation
from wilks_engine.bayes.posterior import Posterior
from wilks_engine.distributions.observed import EXACT
from wilks_engine.distributions.repeated_visits import NMixture
from wilks_engine.model.likelihood import Likelihood, Programmable, programmable
from wilks_engine.model.mixed.joint import joint_form
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.model.program import Program
from wilks_engine.optimise.correlations import side_of
from wilks_stan.row_steps import NO_STEPS, row_steps
from wilks_stan.source import DISTRIBUTION_CODES, PRIOR_CODES

_IN_ONE_CALL, _BY_STEPS, _BY_SITE = range(3)
_EXAMPLES, _REACH = 16, 5.0
"""So many points, this many SDs from the centre, stand for all that the sampler may visit."""


def _in_runs(likelihood: Likelihood) -> tuple[Likelihood, Array, Array, Array]:
    """Sorts the rows into runs that have one weight, and that Stan sums in one way.

    Gives the sorted likelihood, the runs and their weights, and any coefficients of the sites' polynomials.
    """
    observed, rows, distribution = likelihood.observed, likelihood.rows, likelihood.distribution
    ways = np.full(rows, _BY_SITE if observed.sites else _IN_ONE_CALL if distribution.stan_density else _BY_STEPS)
    ways = ways if observed.censoring is None else np.where(observed.censoring == EXACT, ways, _BY_STEPS)
    weights = np.ones(rows) if likelihood.units.frequencies is None else likelihood.units.frequencies
    order = np.lexsort(keys := np.array([ways, weights, observed.sites.of_row if observed.sites else ways]))
    starts = np.flatnonzero(np.diff(keys[:, order], prepend=np.nan).any(axis=0))
    logs, places = np.empty(0), np.zeros(len(starts) + 1)
    if isinstance(distribution, NMixture):
        logs, places, _ = distribution.polynomials(observed)
    runs = np.c_[starts + 1, np.r_[starts[1:], rows], ways[order][starts], places[:-1] + 1, places[1:]].astype(int)
    counted = weights[order][starts] > 0
    return likelihood.take(order), runs[counted], weights[order][starts][counted], logs


def _examples(posterior: Posterior, laplace: LaplaceApproximation, likelihood: Likelihood) -> list[Array]:
    """Of the arguments, at the centre and for a density that may need integrating, in pairs around it."""
    z = np.random.default_rng(0).standard_normal((_EXAMPLES // 2, len(laplace.centre)))
    z *= _REACH / np.linalg.norm(z, axis=1, keepdims=True)
    z = np.r_[
        0 * z[:1], np.c_[z, z / 2, -z, -z / 2].reshape(-1, z.shape[1])[: _EXAMPLES * likelihood.distribution.redundant]
    ]
    theta = posterior.coefficients(laplace.centre + z @ laplace.root.T)
    return likelihood.arguments(theta[(likelihood.value(theta) < np.inf) | (np.arange(len(z)) == 0)])


def stan_data(posterior: Posterior, laplace: LaplaceApproximation) -> dict[str, Any]:
    """The data with which the program's log density at z is the posterior's at `laplace.centre + laplace.root z`.

    With random effects, that is so once they are integrated out.
    """
    distribution, transform = posterior.likelihood.distribution, posterior.transform
    likelihood, runs, weights, logs = _in_runs(posterior.likelihood)
    observed = likelihood.observed
    trials = np.zeros(len(observed.y)) if observed.trials is None else observed.trials
    fits_int, program, by_row = distribution.discrete and max(observed.y.max(), trials.max()) < 2**31, None, NO_STEPS
    if isinstance(likelihood, Marginal):
        joint = joint_form(likelihood)
        steps = _as_steps(program := joint.program, runs, weights) | _random_terms(
            joint.shapes, joint.places, joint.fixed
        )
    else:
        written = programmable(likelihood, "Stan")
        glm = _as_glm(written) if fits_int or not distribution.discrete else None
        steps = (glm or _as_steps(program := written.program(), runs, weights)) | _random_terms(
            [], np.empty(0), np.empty(0)
        )
    if program and _BY_STEPS in runs[:, 2]:
        examples = _examples(posterior, laplace, likelihood)
        by_row = row_steps(distribution, observed, list(map(program.varies, program.arguments)), examples)
    return {
        "D": len(posterior.priors),
        "centre": laplace.centre,
        "root": laplace.root,
        "lowest": transform.lower,
        "highest": transform.upper,
        "coupled_count": len(transform.coupled),
        "coupled": transform.coupled + 1,
        "face_count": len(transform.polytope.offsets),
        "normals": transform.polytope.normals,
        "offsets": transform.polytope.offsets,
        "anchor": transform.polytope.anchor,
        "mixed_count": len(transform.mixed),
        "mixed": transform.mixed + 1,
        "basis": transform.basis,
        "matrix_count": len(transform.correlations),
        "matrices": [[places[0] + 1, side_of(len(places))] for places in transform.correlations],
        "prior_code": [PRIOR_CODES[prior.family] for prior in posterior.priors],
        "prior_arguments": [[*prior.arguments, 0.0, 0.0][:3] for prior in posterior.priors],
        "constant": transform.log_determinant - float(posterior.log_masses.sum()),
        "P": len(posterior.location),
        "location": posterior.location,
        "scales": posterior.scales + 1,
        "N": len(observed.y),
        **steps,
        "distribution": DISTRIBUTION_CODES.get(type(distribution), 0),
        "row_step_count": len(by_row.steps),
        "shared_step_count": by_row.shared,
        "row_steps": by_row.steps,
        "register_count": len(by_row.registers),
        "registers": by_row.registers,
        "known_count": len(by_row.columns),
        "known": by_row.columns,
        "log_count": len(logs),
        "logs": logs,
        "y": observed.y,
        "n": trials,
        "fits_int": int(fits_int),
    }


def _random_terms(shapes: list[tuple[int, int]], places: Array, fixed: Array) -> dict[str, Any]:
    return {
        "Q": sum(width * count for width, count in shapes),
        "block_count": len(shapes),
        "shapes": np.array(shapes, int),
        "entry_count": len(places),
        "entry_places": places,
        "entry_values": fixed,
    }


def _as_steps(program: Program, runs: Array, weights: Array) -> dict[str, Any]:
    return {
        "is_glm": 0,
        "shift": [],
        "second": 0,
        "design_width": program.design.shape[1],
        "design": program.design,
        "places": program.places,
        "code_count": len(program.codes),
        "codes": program.codes,
        "number_count": len(program.numbers),
        "numbers": program.numbers,
        "column_count": len(program.columns),
        "columns": program.columns,
        "T": len(program.steps),
        "steps": program.steps,
        "by_row": program.by_row.astype(int),
        "argument_count": len(program.arguments),
        "arguments": program.arguments,
        "second_varies": int(any(map(program.varies, program.arguments[1:2]))),
        "constraint_count": len(program.constraints),
        "constrained": [register for register, *_ in program.constraints],
        "ranges": [ends for _, *ends in program.constraints],
        "run_count": len(runs),
        "runs": runs,
        "run_weight": weights,
    }


def _as_glm(likelihood: Programmable) -> dict[str, Any] | None:
    """None unless Stan has a function for this GLM."""
    function, form = likelihood.distribution.stan_glm, likelihood.glm_form()
    if function is None or form is None or form.inverse_link != function.inverse_link:
        return None
    none, places = np.empty(0), list(range(1, form.design.shape[1] + 1))
    no_steps = Program(none, none, [], none, form.design, places, none, [], [])
    return _as_steps(no_steps, none, none) | {"is_glm": 1, "shift": form.offset, "second": form.second}
