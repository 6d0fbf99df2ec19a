"""A causal diagram. A set of its variables is an integer, with one bit for each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from wilks_engine.phrases import suggestion
from wilks_schemas.problems import Refusal

Mark = Literal["exposure", "outcome", "latent", "adjusted", "selected"]
Point = tuple[float, float]


def members(nodes: int) -> Iterator[int]:
    while nodes:
        lowest = nodes & -nodes
        yield lowest.bit_length() - 1
        nodes ^= lowest


def neighbours(links: Sequence[int], nodes: int) -> int:
    found = 0
    for node in members(nodes):
        found |= links[node]
    return found


def closure(links: Sequence[int], start: int, inside: int = -1) -> int:
    """`start`, and all that it leads to without leaving `inside`."""
    found = frontier = start
    while frontier:
        frontier = neighbours(links, frontier) & inside & ~found
        found |= frontier
    return found


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    arrow: Literal["->", "<->"]
    position: Point | None = None


@dataclass(frozen=True)
class Diagram:
    names: tuple[str, ...]
    """Causes come before their effects."""
    edges: tuple[Edge, ...]
    marked: dict[Mark, int]
    positions: dict[int, Point]

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: node for node, name in enumerate(self.names)}

    @cached_property
    def children(self) -> list[int]:
        return self._links((edge.source, edge.target) for edge in self.edges if edge.arrow == "->")

    @cached_property
    def parents(self) -> list[int]:
        return self._links((edge.target, edge.source) for edge in self.edges if edge.arrow == "->")

    @cached_property
    def siblings(self) -> list[int]:
        """Those that share an unmeasured cause with each variable."""
        pairs = [(edge.source, edge.target) for edge in self.edges if edge.arrow == "<->"]
        return self._links([*pairs, *((second, first) for first, second in pairs)])

    @property
    def measured(self) -> int:
        return (1 << len(self.names)) - 1 & ~self.marked["latent"]

    def ancestors(self, nodes: int) -> int:
        """With `nodes` themselves, as are `descendants`."""
        return closure(self.parents, nodes)

    def descendants(self, nodes: int) -> int:
        return closure(self.children, nodes)

    def without_arrows(self, sources: int, targets: int = -1) -> "Diagram":
        kept = (e for e in self.edges if not (e.arrow == "->" and sources >> e.source & 1 and targets >> e.target & 1))
        return replace(self, edges=tuple(kept))

    def named(self, nodes: int) -> list[str]:
        return sorted((self.names[node] for node in members(nodes)), key=lambda name: (name.casefold(), name))

    def nodes(self, names: Iterable[str], field: str | None = None) -> int:
        found = 0
        for name in names:
            if name not in self.index:
                hint, choices = suggestion(name, self.names)
                detail = f"The diagram has no variable `{name}`."
                raise Refusal("unknown_variable", detail, hint, field=field, value=name, choices=choices)
            found |= 1 << self.index[name]
        return found

    def _links(self, pairs: Iterable[tuple[int, int]]) -> list[int]:
        links = [0] * len(self.names)
        for start, end in pairs:
            links[start] |= 1 << end
        return links
