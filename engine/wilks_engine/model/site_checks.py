"""Refuses a model of repeated visits in which a site would not hold together."""

from collections.abc import Sequence

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.repeated_visits import sites_of
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.model.coefficients import Layout
from wilks_engine.model.mixed.layout import RandomLayout
from wilks_engine.model.visits import Visits
from wilks_schemas.problems import Refusal


def check_sites(
    likelihood: Visits,
    layouts: dict[str, Layout],
    random: Sequence[RandomLayout],
    data: Evaluator,
    rows: Array,
) -> None:
    """A site's state is the same on every visit, and so must be whatever decides it, and any random effect."""
    sites, name = sites_of(likelihood.observed), next(iter(likelihood.distribution.arguments))

    def varying(values: Array) -> list[int]:
        differs = ~np.isclose(values, sites.first(values)[..., sites.of_row], 1e-10, 0, equal_nan=True)
        return list((rows[differs.reshape(-1, len(rows)).any(axis=0)] + 1).tolist())

    # Small coefficients keep a link from flattening the differences out.
    points = np.random.default_rng(0).uniform(0.5, 1, (3, likelihood.space.size)) * [[1], [1e-3], [1e-7]]
    if found := varying(likelihood.arguments(points)[0]):
        detail = f"`{name}` belongs to a whole site, but here differs among its visits (first: row {found[0]})."
        raise Refusal(
            "invalid_model", detail, "Whatever changes between visits can only affect `p`.", field="formula", rows=found
        )
    for each in random:
        if found := varying(np.vstack([each.grouping.codes, each.values(data, rows)])):
            detail = (
                f"The random term of `{each.grouping.name}` differs among visits to one site (first: row {found[0]})."
            )
            hint = "Its groups must hold whole sites. Make it a fixed term of `p`."
            raise Refusal("invalid_model", detail, hint, field=layouts[each.symbol].unknown.field, rows=found)
