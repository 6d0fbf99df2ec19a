"""Writes a posterior as the data of programs/model.stan."""

from typing import Any

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.bayes.laplace import LaplaceApproximation
from wilks_engine.bayes.posterior import Posterior
from wilks_engine.model.likelihood import Likelihood, Programmable, programmable
from wilks_engine.model.mixed.joint import joint_form
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.model.program import Program
from wilks_engine.optimise.correlations import side_of
from wilks_stan.source import DISTRIBUTION_CODES, PRIOR_CODES, uninflated


def _in_runs(likelihood: Likelihood, inflated: bool) -> tuple[Likelihood, list[list[int]], Array]:
    """Sorts the rows into runs of one weight and one kind of censoring, each of which Stan sums in one call.

    Gives the sorted likelihood; each run's first row, last row and side of censoring; and each run's weight.
    """
    observed, rows = likelihood.observed, likelihood.rows
    sides = np.zeros(rows) if observed.censoring is None else observed.censoring
    weights = np.ones(rows) if likelihood.units.frequencies is None else likelihood.units.frequencies
    alone = np.where(inflated & ((sides < 0) | (observed.y == 0)), np.arange(rows), -1)
    order = np.lexsort(keys := np.array([alone, sides, weights]))
    starts = np.flatnonzero(np.diff(keys[:, order], prepend=np.nan).any(axis=0))
    runs = np.c_[starts + 1, np.r_[starts[1:], rows], sides[order][starts]].astype(int)
    counted = weights[order][starts] > 0
    return likelihood.take(order), runs[counted].tolist(), weights[order][starts][counted]


def stan_data(posterior: Posterior, laplace: LaplaceApproximation) -> dict[str, Any]:
    """The data with which the program's log density at z is the posterior's at `laplace.centre + laplace.root z`.

    With random effects, that is so once they are integrated out.
    """
    base = uninflated(posterior.likelihood.distribution)
    inflated, transform = base is not posterior.likelihood.distribution, posterior.transform
    likelihood, runs, weights = _in_runs(posterior.likelihood, inflated)
    observed = likelihood.observed
    trials = np.zeros(len(observed.y)) if observed.trials is None else observed.trials
    fits_int = base.discrete and max(observed.y.max(), trials.max()) < 2**31
    if isinstance(likelihood, Marginal):
        joint = joint_form(likelihood)
        steps = _as_steps(joint.program, runs, weights) | _random_terms(joint.shapes, joint.places, joint.fixed)
    else:
        written = programmable(likelihood, "Stan")
        glm = _as_glm(written) if fits_int or not base.discrete else None
        steps = (glm or _as_steps(written.program(), runs, weights)) | _random_terms([], np.empty(0), np.empty(0))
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
        "distribution": DISTRIBUTION_CODES[type(base)],
        "discrete": int(base.discrete),
        "has_trials": int(base.has_trials),
        "inflated": int(inflated),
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


def _as_steps(program: Program, runs: list[list[int]], weights: Array) -> dict[str, Any]:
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
    return _as_steps(no_steps, [], none) | {"is_glm": 1, "shift": form.offset, "second": form.second}
