"""A causal diagram, with each variable's role and the paths that are open."""

from typing import cast

import networkx as nx
import numpy as np

from wilks_engine.arrays import Array
from wilks_schemas.dags import Arrow, DagResult
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.grammar import NothingToDraw, Spec

_MOST_NODES, _MOST_ARROWS = 60, 200
_CAUSAL, _BIASING, _OTHER = "Part of the effect", "On an open biasing path", "Other arrow"
_FILLS = {
    "exposure": "#cfe6f5",
    "outcome": "#cfe6f5",
    "confounder": "#fbe3b0",
    "mediator": "#c9eee2",
    "collider": "#f3d9e7",
}
_HALF_HEIGHT = 21


def diagram(context: ReportContext) -> Spec:
    result: DagResult = context.result
    if context.analysis != "dags":
        ends = context.result.causal.model_dump(include={"exposure", "outcome"})
        result = cast(DagResult, context.follow("dags", context.request.causal.model_dump() | ends))
    if not 0 < len(result.nodes) <= _MOST_NODES or len(result.edges) > _MOST_ARROWS:
        raise NothingToDraw(f"A diagram is drawn with 1 to {_MOST_NODES} variables and {_MOST_ARROWS} arrows at most.")
    roles = {variable.name: variable.role for variable in result.variables}
    notes = {
        n.name: ", ".join(
            [roles[n.name].replace("_", " ")] * (n.name in roles and bool(result.exposure))
            + ["unmeasured"] * n.latent
            + ["adjusted"] * n.adjusted
            + ["selected"] * n.selected
        )
        if n.name in roles
        else ""
        for n in result.nodes
    }
    half = {
        name: np.array([max(3.9 * min(len(name), 22), 2.7 * len(note), 16) + 10, _HALF_HEIGHT])
        for name, note in notes.items()
    }
    centres = _centres(result, 2 * max(size[0] for size in half.values()))
    curves = [_curve(edge, centres, half) for edge in result.edges]
    corners = np.vstack([*curves, *(centres[name] + sign * half[name] for name in centres for sign in (-1, 1))])
    origin, size = corners.min(axis=0) - 4, np.ptp(corners, axis=0) + 8
    x, y = ({"field": name, "type": "quantitative", "scale": None, "axis": None} for name in "xy")

    def at(point: Array, **more: object) -> Spec:
        return {"x": point[0] - origin[0], "y": point[1] - origin[1], **more}

    kinds, shafts, heads = _kinds(result), [], []
    for number, (edge, curve, kind) in enumerate(zip(result.edges, curves, kinds, strict=True)):
        shafts += [at(point, edge=number, step=step, group=kind) for step, point in enumerate(curve)]
        for before, tip in [curve[-2:], *[curve[1::-1]] * (edge.arrow == "<->")]:
            heads.append(at(tip, angle=np.degrees(np.arctan2(*(tip - before)[::-1])) % 360, group=kind))
    key = g.colours(
        {k: colour for k, colour in {_CAUSAL: g.BLUE, _BIASING: g.RED, _OTHER: g.GREY}.items() if k in kinds}
    )
    literal = {name: {"field": name, "type": "quantitative", "scale": None} for name in ("angle", "step")}
    line = {
        "x": x,
        "y": y,
        "color": key,
        "detail": {"field": "edge", "type": "nominal"},
        "order": {"field": "step", "type": "quantitative"},
    }
    layers = [
        g.layer(g.mark("line"), [row for row in shafts if row["group"] != _BIASING], **line),
        g.layer(g.mark("line", strokeDash=g.DASHES), [row for row in shafts if row["group"] == _BIASING], **line),
        g.layer(
            g.mark("point", shape="triangle-right", filled=True, size=130, opacity=1),
            heads,
            x=x,
            y=y,
            color=key,
            angle=literal["angle"],
        ),
    ]
    for node in result.nodes:
        name, centre = node.name, centres[node.name]
        far = at(centre + half[name])
        box = g.mark(
            "rect",
            fill=_FILLS.get(roles.get(name, ""), "#f3f5f8"),
            stroke=g.INK,
            cornerRadius=2 if node.adjusted else 14,
            strokeWidth=2.5 if node.adjusted else 1,
            strokeDash=[4, 3] if node.latent else [1, 0],
        )
        layers.append(
            g.layer(
                box, [at(centre - half[name], x2=far["x"], y2=far["y"])], x=x, y=y, x2=g.field("x2"), y2=g.field("y2")
            )
        )
    names = [at(centres[name] - [0, 6 * bool(note)], text=name) for name, note in notes.items()]
    remarks = [at(centres[name] + [0, 10], text=note) for name, note in notes.items()]
    layers.append(
        g.layer(g.mark("text", fontSize=13, fontWeight="bold", limit=175), names, x=x, y=y, text=g.field("text"))
    )
    layers.append(g.layer(g.mark("text", "#4b5665", fontSize=11), remarks, x=x, y=y, text=g.field("text")))
    effect = f"The {result.effect} effect of {', '.join(result.exposure)} on {', '.join(result.outcome)}"
    adjusted = ", ".join(result.proposed.adjust) if result.proposed else ""
    note = f"Open paths, adjusting for {adjusted or 'nothing'}." if result.exposure else ""
    cut = "Only the shortest open paths are marked." * (not result.open_paths_complete)
    return g.titled(
        g.chart(layers, round(size[0]), round(size[1])), effect if result.exposure else "Causal diagram", note, cut
    )


def _kinds(result: DagResult) -> list[str]:
    """An arrow that lies on both kinds of path is shown as part of the effect."""
    found: dict[tuple[frozenset[str], bool], str] = {}
    for path in sorted(result.open_paths, key=lambda path: path.causal):
        for one, other, arrow in zip(path.nodes, path.nodes[1:], path.arrows, strict=False):
            found[frozenset((one, other)), arrow == "<->"] = _CAUSAL if path.causal else _BIASING
    return [found.get((frozenset((e.source, e.target)), e.arrow == "<->"), _OTHER) for e in result.edges]


def _centres(result: DagResult, widest: float) -> dict[str, Array]:
    """As the diagram gave them, or else with causes left of their effects, or above them if the chain is long."""
    given = np.array([(node.x, node.y) for node in result.nodes], float)
    if np.isfinite(np.ptp(given, axis=0)).all() and len(np.unique(given, axis=0)) == len(given):
        room = np.array([max(460, 3 * widest), 260]) * max(np.sqrt(len(given) / 8), 1)
        scaled = (given - given.min(axis=0)) / np.where(np.ptp(given, axis=0) > 0, np.ptp(given, axis=0), 1) * room
        return {node.name: point for node, point in zip(result.nodes, scaled, strict=True)}
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(node.name for node in result.nodes)
    graph.add_edges_from((edge.source, edge.target) for edge in result.edges if edge.arrow == "->")
    centres: dict[str, Array] = {}
    generations = list(nx.topological_generations(graph))
    downward = len(generations) > max(4, *map(len, generations))
    steps = np.array([90, widest + 40] if downward else [widest + 50, 100])
    for depth, names in enumerate(generations):
        names.sort(key=lambda name: float(np.mean([centres[parent][1] for parent in graph.pred[name]] or [0])))
        for place, name in enumerate(names):
            # Alternate generations are staggered, so that an arrow which skips one has a clear way.
            centres[name] = steps * [depth, place - len(names) / 2 + 0.9 * (depth % 2) * (len(names) % 2)]
    return {name: centre[::-1] if downward else centre for name, centre in centres.items()}


def _curve(edge: Arrow, centres: dict[str, Array], half: dict[str, Array]) -> Array:
    """The least bent arc that keeps clear of other variables, from the edge of one box to that of the other."""
    start, end, t = centres[edge.source], centres[edge.target], np.linspace(0, 1, 200)[:, None]
    across = np.array([end[1] - start[1], start[0] - end[0]])
    bends = [0.35, -0.35, 0.6, -0.6] if edge.arrow == "<->" else [0, 0.2, -0.2, 0.35, -0.35, 0.55, -0.55]
    arcs = [(1 - t) ** 2 * start + 2 * t * (1 - t) * ((start + end) / 2 + bend * across) + t**2 * end for bend in bends]

    def within(arc: Array, name: str) -> Array:
        return np.asarray(np.all(np.abs(arc - centres[name]) < half[name] + 7, axis=1))

    others = centres.keys() - {edge.source, edge.target}
    arc = min(arcs, key=lambda arc: sum(within(arc, name).any() for name in others))
    clear = arc[~within(arc, edge.source) & ~within(arc, edge.target)]
    arc = clear if len(clear) > 1 else arc
    return np.asarray(arc[np.unique(np.linspace(0, len(arc) - 1, 20).astype(int))])
