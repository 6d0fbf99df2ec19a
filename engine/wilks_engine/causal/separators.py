"""Lists the minimal sets that d-separate two sets of variables, with polynomial work between one and the next."""

import heapq
from collections.abc import Iterator

from wilks_engine.causal.diagram import Diagram, closure, members, neighbours


def minimal_separators(diagram: Diagram, first: int, second: int, allowed: int, held: int = 0) -> Iterator[int]:
    """Each minimal part of `allowed` that, together with `held`, separates `first` from `second`.

    These are the minimal vertex cuts of the moral graph of the ancestors. The search starts at the cut nearest to
    `first`, and pushes each cut past each of its members in turn, which reaches every other.
    """
    relevant = diagram.ancestors(first | second | held)
    links = _moral_graph(diagram, relevant)
    cuttable = relevant & allowed & ~(first | second | held)
    for group in _components(links, relevant & ~(cuttable | first | second | held)):
        _join(links, neighbours(links, group) & ~group)

    def border(side: int) -> tuple[int, int, int]:
        """A cut's size, the cut, and what lies beyond it."""
        beyond = closure(links, second, side)
        cut = neighbours(links, beyond) & cuttable & ~beyond
        return cut.bit_count(), cut, beyond

    if (near := neighbours(links, first)) & second:
        return
    waiting = [border(cuttable & ~near)]
    seen = {waiting[0][1]}
    yield waiting[0][1]
    while waiting:
        _, cut, beyond = heapq.heappop(waiting)
        for node in members(cut):
            if not links[node] & second and (found := border(beyond & ~links[node]))[1] not in seen:
                seen.add(found[1])
                heapq.heappush(waiting, found)
                yield found[1]


def _moral_graph(diagram: Diagram, relevant: int) -> list[int]:
    """Variables that `<->` connects are joined to each other and to all their parents, as are those parents."""
    links = [0] * len(diagram.names)
    parents, siblings, left = diagram.parents, diagram.siblings, relevant
    for node in members(relevant):
        if not siblings[node]:
            _join(links, parents[node] | 1 << node)
            left ^= 1 << node
    for district in _components(siblings, left):
        _join(links, district | neighbours(parents, district))
    return links


def _components(links: list[int], nodes: int) -> Iterator[int]:
    while nodes:
        group = closure(links, nodes & -nodes, nodes)
        yield group
        nodes &= ~group


def _join(links: list[int], nodes: int) -> None:
    for node in members(nodes):
        links[node] |= nodes
