"""What the reader of marginal means should know."""

from collections.abc import Sequence

from wilks_engine.inference.means.question import Asked
from wilks_engine.inference.means.reference_grid import ReferenceGrid, column_sets
from wilks_engine.inference.means.scale import Scale
from wilks_engine.inference.prediction.notices import extrapolation
from wilks_engine.phrases import listed, quoted
from wilks_engine.table import Table
from wilks_schemas.base import Notice
from wilks_schemas.means import Estimate


def grid_notices(scale: Scale, asked: Asked, grid: ReferenceGrid) -> list[Notice]:
    """Of interactions that the means hide, of nested factors, and of values beyond the data."""
    found, nested = [], {name for pair in grid.nested for name in pair}
    shown = {asked.slope} if asked.slope else set(asked.of)
    crossed = {name for own in column_sets(scale) if own & (shown | {*asked.of}) for name in own}
    if hidden := [name for name in asked.others if name in crossed - shown - nested]:
        message = (
            f"{quoted(hidden)} {'interacts' if len(hidden) == 1 else 'interact'} with what is compared here, so these "
            "figures hold only on average over its levels, or at the value where it is held. To see how they differ, "
            "put it in `by`."
        )
        found.append(Notice(code="interaction_averaged", message=message))
    if grid.nested:
        pairs = listed(f"`{inner}` is nested in `{outer}`" for inner, outer in grid.nested)
        message = (
            f"{pairs}, so only the combinations that occur are used. The errors take these levels as the only ones "
            "of interest. If they are a sample of many, make the inner factor a random term."
        )
        found.append(Notice(code="nested_factors", message=message))
    return found + extrapolation(scale.predictand.model, Table(asked.levels, 0), list(asked.levels))


def missing_notices(rows: Sequence[Estimate], *, aliased: bool) -> list[Notice]:
    """Of means and contrasts that have no estimate or no error."""
    if not (names := [row.name for row in rows if row.estimate is None or row.se is None]):
        return []
    cause = (
        "They need a combination of levels that no row has, or terms that the data cannot tell apart. Put the other "
        "factor in `by`, choose its levels in `at`, or leave the interaction out."
        if aliased
        else "They need a combination of levels that no row has, or values at which the model jumps or leaves its "
        "range, or an estimate that is infinite or on a bound."
    )
    return [Notice(code="not_estimable", message=f"Some figures cannot be estimated, for {quoted(names, 6)}. {cause}")]


def constant_notices(contrasts: Sequence[Estimate]) -> list[Notice]:
    """Of contrasts that no coefficient can change."""
    if not (names := [row.name for row in contrasts if row.se == 0]):
        return []
    message = (
        f"The form of the model sets {quoted(names, 6)}, whatever the data, so there is nothing to test. For slopes "
        "to differ among groups, the model needs their interaction."
    )
    return [Notice(code="test_unavailable", message=message)]
