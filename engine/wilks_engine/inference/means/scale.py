"""The quantity that marginal means are of, and the scale on which it is averaged and compared."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

from wilks_engine.distributions.base import REAL
from wilks_engine.distributions.categories import Multinomial, Ordinal
from wilks_engine.distributions.families import LINEAR_PREDICTOR
from wilks_engine.distributions.links import link_for
from wilks_engine.distributions.point_mass import PointMass
from wilks_engine.distributions.real import Normal
from wilks_engine.formula.tree import Name, Tree, call, is_call, unwrapped
from wilks_engine.inference.prediction.predictand import Predictand, expression, predictand, response_name
from wilks_engine.model.binding import BoundModel
from wilks_schemas.models import LinkName

Ratios = Literal["means", "geometric means", "odds"]
_RATIOS: dict[LinkName, Ratios] = {"log": "means", "logit": "odds"}


@dataclass(frozen=True)
class Scale:
    """A marginal mean is the inverse `link` of an average on the link's scale."""

    predictand: Predictand
    link: LinkName
    linear: bool
    """Whether the predictand is already on that scale, as a sum of terms."""
    ratios: Ratios | None
    """What the exponential of a contrast is a ratio of, if of anything."""


def scales_of(model: BoundModel, parameter: str | None) -> list[Scale]:
    """One; or for a multinomial response, one for the probability of each category.

    A parameter with terms has its own link. Anything else has the link of its range, so a positive mean has the log.
    """
    statement, distribution = model.spec.statement, model.distribution
    if parameter is not None:
        found = predictand(model, parameter)
        return [Scale(found, "identity", False, None) if parameter in statement.levels else _scale(found)]
    if isinstance(distribution, Multinomial):
        return [Scale(predictand(model, level), "identity", False, None) for level in statement.levels]
    name = response_name(model)
    if isinstance(distribution, Ordinal) and model.spec.glm:
        cuts: list[Tree] = [Name(symbol) for symbol in model.layouts if symbol != LINEAR_PREDICTOR]
        latent = call("-", Name(LINEAR_PREDICTOR), call("/", reduce(lambda a, b: call("+", a, b), cuts), len(cuts)))
        found = expression(model, f"the latent scale of {name}", latent, REAL)
        return [Scale(found, "identity", True, "odds" if model.spec.glm.link == "logit" else None)]
    name += " per trial" * bool(statement.trials)
    if distribution.location_is_mean:
        scale = _scale(expression(model, name, statement.arguments[0], distribution.mean_range))
        response = unwrapped(model.spec.response)
        logged = is_call(response, "log") and len(response.arguments) == 1 and isinstance(distribution, Normal)
        return [replace(scale, ratios="geometric means") if logged and scale.link == "identity" else scale]
    # A number of trials that is held at its mean must still be whole.
    trials = statement.trials and call("pmax", call("round", statement.trials), 1)
    whole = replace(model, spec=replace(model.spec, statement=replace(statement, trials=trials)))
    return [_scale(Predictand(name, whole, distribution))]


def _scale(found: Predictand) -> Scale:
    model = found.model
    layout = model.submodel_of(tree := unwrapped(model.spec.statement.arguments[0]))
    if layout is None or not isinstance(found.distribution, PointMass) or not isinstance(tree, Name):
        return Scale(found, link := link_for(found.distribution.mean_range), False, _RATIOS.get(link))
    unlinked = replace(layout, unknown=replace(layout.unknown, link="identity"))
    linear = expression(replace(model, layouts=model.layouts | {tree.name: unlinked}), found.name, tree, REAL)
    return Scale(linear, layout.unknown.link, True, _RATIOS.get(layout.unknown.link))
