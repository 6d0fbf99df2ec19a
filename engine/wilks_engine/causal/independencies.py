"""The conditional independencies that a diagram implies."""

from collections import deque
from collections.abc import Collection, Iterator
from itertools import combinations

from wilks_engine.causal.diagram import Diagram, members
from wilks_engine.causal.separators import minimal_separators
from wilks_schemas import limits
from wilks_schemas.dags import Independence


def implied_independencies(diagram: Diagram, columns: Collection[str] = ()) -> tuple[list[Independence], bool]:
    """Each minimal separator of each pair of measured variables, and whether that is all.

    As dagitty's `impliedConditionalIndependencies`. Pairs take turns, those among `columns` first, so that a list
    that is cut spreads over as many testable pairs as it can.
    """
    selected = diagram.marked["selected"]
    usable = diagram.measured & ~selected
    pairs = [
        (first, second)
        for first, second in combinations(members(usable), 2)
        if not (diagram.children[first] | diagram.siblings[first]) >> second & 1
    ]
    pairs.sort(key=lambda pair: not all(diagram.names[node] in columns for node in pair))
    turns: deque[tuple[int, Iterator[int]]] = deque(
        (1 << first | 1 << second, minimal_separators(diagram, 1 << second, 1 << first, usable, selected))
        for first, second in pairs[: limits.INDEPENDENCE_PAIRS]
    )
    found: list[tuple[list[str], list[str]]] = []
    while turns and len(found) <= limits.INDEPENDENCIES:
        pair, cuts = turns.popleft()
        if (cut := next(cuts, None)) is not None:
            found.append((diagram.named(pair), diagram.named(cut)))
            turns.append((pair, cuts))
    complete = len(found) <= limits.INDEPENDENCIES and len(pairs) <= limits.INDEPENDENCE_PAIRS
    return [_statement(a, b, given) for (a, b), given in sorted(found[: limits.INDEPENDENCIES])], complete


def _statement(first: str, second: str, given: list[str]) -> Independence:
    name = f"{first} _||_ {second}" + (f" | {', '.join(given)}" if given else "")
    return Independence(name=name, first=first, second=second, given=given)
