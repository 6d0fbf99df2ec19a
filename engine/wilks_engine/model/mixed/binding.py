"""Joins the likelihood of a model's rows with its random terms."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.real import Normal
from wilks_engine.linear_algebra import norms, qr_factor
from wilks_engine.model.coefficients import Layout, Slot, option_array
from wilks_engine.model.independent_rows import IndependentRows
from wilks_engine.model.mixed.conditional import conditional_of
from wilks_engine.model.mixed.covariances import Covariances, Entries
from wilks_engine.model.mixed.integral import Integrand
from wilks_engine.model.mixed.integrated import Memory
from wilks_engine.model.mixed.layout import Grouping, RandomLayout
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.model.mixed.quadrature import NODE_COUNTS
from wilks_engine.model.mixed.random_design import RandomDesign
from wilks_engine.model.predictor import Predictor
from wilks_engine.model.structure import Structure
from wilks_engine.model.structure_analysis import analyse_by_parameter, jointly_linear
from wilks_engine.optimise.space import Space
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

MOST_BY_QUADRATURE = len(NODE_COUNTS)
UNITLESS_LINKS = ("log", "logit", "probit", "cloglog", "cauchit")
_COLLINEAR = 1e-7
"""As in R's `lm`. A correlation that is so near ±1 cannot hold the digits that would say how near."""


def marginal_of(
    pooled: IndependentRows,
    predictor: Predictor,
    layouts: dict[str, Layout],
    random: Sequence[RandomLayout],
    values: Sequence[Array],
    *,
    reml: bool,
) -> Marginal:
    """`predictor` is the pooled one, with a block too for any parameter that has random terms and nothing else.

    `values` holds the columns of each random term.
    """
    symbols = [s for s, layout in layouts.items() if layout.estimated or any(each.symbol == s for each in random)]
    blocks = [symbols.index(each.symbol) for each in random]
    by_block = analyse_by_parameter(predictor.tape, pooled.distribution)
    _check_smooth(by_block, blocks, random, layouts)
    linear = jointly_linear(predictor.tape, blocks) if isinstance(pooled.density, Normal) else None
    shifted = sorted({*blocks, *(_restricted_blocks(linear, by_block) if reml else ())})
    if not random:
        design, entries = _no_effects(pooled.rows)
    else:
        design, entries = _design(random, values, [shifted.index(block) for block in blocks], layouts)
    rows = pooled if predictor is pooled.predictor else replace(pooled, predictor=predictor)
    widths = [block.size for block in predictor.blocks]
    integrand = Integrand(
        conditional_of(rows, tuple(shifted)),
        design,
        None if linear is None else linear.repeat(widths),
        by_block.curved,
        reml,
    )
    if design.size * pooled.space.size > limits.DESIGN_CELLS:
        detail = (
            f"{design.size:,} random effects times {pooled.space.size:,} coefficients is over {limits.DESIGN_CELLS:,}."
        )
        raise Refusal("limit_exceeded", detail, "Make a large fixed factor a random term.", field="formula")
    slots = [slot for each in random for slot in each.slots]
    return Marginal(
        integrand,
        Covariances(entries, np.zeros(len(entries.rows), bool)),
        _space(pooled.space, slots, entries),
        Memory(),
        None,
        False,
        pooled,
        _structure(
            pooled.structure,
            by_block.enters[:, np.array(shifted)[design.owners[entries.rows[entries.estimated]]]],
        ),
        np.array(
            [layouts[each.symbol].unknown.link in UNITLESS_LINKS for each in random for _ in each.columns] or [False]
        ),
        option_array(slots, "start", np.nan),
        linear is None and len(design.codes) == 1 and len(design.values) <= MOST_BY_QUADRATURE,
    )


def _restricted_blocks(linear: Array | None, by_block: Structure) -> list[int]:
    if linear is None or not linear.any() or not np.array_equal(linear, by_block.enters[0]):
        detail = "REML is for a normal model whose mean is linear in some coefficients to estimate, with no censoring."
        raise Refusal("invalid_model", detail, "Leave `reml` out, for maximum likelihood.", field="reml")
    return list(np.flatnonzero(linear).tolist())


def _check_smooth(
    by_block: Structure, blocks: list[int], random: Sequence[RandomLayout], layouts: dict[str, Layout]
) -> None:
    for block, each in zip(blocks, random, strict=True):
        if by_block.kinked[block]:
            unknown = layouts[each.symbol].unknown
            detail = f"`{unknown.name}` sets a threshold or a corner, but random effects need a smooth curve."
            hint = "Write `w * log1p(exp((x - c) / w))` for `pmax(x - c, 0)`, or `plogis((x - c) / w)` for a step."
            raise Refusal("invalid_model", detail, hint, field=unknown.field)


def _design(
    random: Sequence[RandomLayout], values: Sequence[Array], owners: list[int], layouts: dict[str, Layout]
) -> tuple[RandomDesign, Entries]:
    widths, distinct, groupings = [len(each.columns) for each in random], list[Grouping](), []
    starts, whitening, columns = np.cumsum([0, *widths]).tolist(), np.zeros((sum(widths), sum(widths))), []
    blocks = tuple(slice(*ends) for ends in pairwise(starts))
    for each, own, block in zip(random, values, blocks, strict=True):
        factor = qr_factor([own.T]) / np.sqrt(own.shape[1])
        if np.any(lost := np.abs(factor.diagonal()) <= _COLLINEAR * norms(factor, -2)):
            raise Refusal(
                "invalid_model",
                f"Among `{each.grouping.name}`, `{each.names[int(np.argmax(lost))]}` is all but a combination of the "
                "term's other columns, so it has no SD of its own.",
                "Remove it. If it varies little beside its size, centre it, as in `I(time - mean(time))`.",
                field=layouts[each.symbol].unknown.field,
            )
        whitening[block, block] = factor
        columns.append(np.linalg.inv(factor).T @ own)
        groupings.append(next((at for at, other in enumerate(distinct) if other.is_same(each.grouping)), len(distinct)))
        distinct += [each.grouping] * (groupings[-1] == len(distinct))
    rows, places, own = np.array(
        [(start + j, start + k, at) for at, start in enumerate(starts[:-1]) for j, k in random[at].pairs]
    ).T.copy()
    slots = [slot for each in random for slot in each.slots]
    entries = Entries(
        rows,
        places,
        own,
        places=np.array([-1 if slot.index is None else slot.index for slot in slots]),
        fixed=np.array([slot.options.fixed or 0.0 for slot in slots]),
        whitening=whitening,
    )
    codes = np.array([grouping.codes for grouping in distinct])
    return RandomDesign(np.concatenate(columns), np.repeat(owners, widths), blocks, tuple(groupings), codes), entries


def _no_effects(rows: int) -> tuple[RandomDesign, Entries]:
    """For REML without a random term: an effect for each row, with its SD fixed at 0."""
    first = np.zeros(1, np.intp)
    design = RandomDesign(np.ones((1, rows)), first, (slice(0, 1),), (0,), np.arange(rows)[None])
    return design, Entries(first, first, first, first - 1, np.zeros(1), np.eye(1))


def _space(pooled: Space, slots: list[Slot], entries: Entries) -> Space:
    is_sd = entries.diagonal[entries.estimated]
    lower = np.maximum(option_array(slots, "lower", -np.inf), is_sd - 1.0)
    upper = np.minimum(option_array(slots, "upper", np.inf), np.where(is_sd, np.inf, 1.0))
    steps = np.concatenate([pooled.max_log_step, np.zeros(len(lower))])
    matrices = (entries.places[(entries.blocks == at) & ~entries.diagonal] for at in range(entries.blocks[-1] + 1))
    coupled = tuple(places for places in matrices if len(places) > 1 and places.min() >= 0)
    return Space(np.concatenate([pooled.lower, lower]), np.concatenate([pooled.upper, upper]), steps, matrices=coupled)


def _structure(pooled: Structure, enters: Array) -> Structure:
    """No coefficient has a closed form."""
    none, domain = np.zeros(enters.shape[1], bool), pooled.domain
    return replace(
        pooled,
        enters=np.concatenate([pooled.enters, enters], axis=1),
        linear=np.zeros(len(pooled.linear) + len(none), bool),
        kinked=np.concatenate([pooled.kinked, none]),
        stepped=np.concatenate([pooled.stepped, none]),
        separable=False,
        latent=True,
        form=object(),
        exchangeable=(),
        domain=domain and (np.r_[domain[0], none - np.inf], np.r_[domain[1], none + np.inf]),
    )
