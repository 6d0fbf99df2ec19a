"""Small random diagrams, and answers about them that come straight from the definitions."""

import random
from itertools import combinations, pairwise

import networkx as nx


def subsets(names):
    return [frozenset(part) for size in range(len(names) + 1) for part in combinations(sorted(names), size)]


def minimal(sets):
    return {found for found in sets if not any(other < found for other in sets)}


class RandomDiagram:
    """`graph` has a node of its own, named by a pair, for the common cause behind each `<->`."""

    def __init__(self, seed, exposures=1, outcomes=1):
        rng = random.Random(seed)
        self.names = rng.sample("abcdefgh", rng.randint(exposures + outcomes + 2, 7))
        density, pairs = rng.uniform(0.2, 0.55), list(combinations(self.names, 2))
        arrows = [pair for pair in pairs if rng.random() < density]
        shared = [pair for pair in pairs if rng.random() < 0.07]
        ends = rng.sample(self.names, exposures + outcomes)
        if rng.random() < 0.85:
            ends.sort(key=self.names.index)
        self.exposures, self.outcomes = ends[:exposures], ends[exposures:]
        self.latent = {name for name in self.names if name not in ends and rng.random() < 0.15}
        self.covariates = sorted(set(self.names) - self.latent - set(ends))
        self.graph = nx.DiGraph([*arrows, *((pair, name) for pair in shared for name in pair)])
        self.graph.add_nodes_from(self.names)
        statements = [*self.names, *(f"{a} -> {b}" for a, b in arrows), *(f"{a} <-> {b}" for a, b in shared)]
        statements += [f"{name} [latent]" for name in sorted(self.latent)]
        rng.shuffle(statements)
        self.text = "; ".join(statements)
        self.below = {node: nx.descendants(self.graph, node) | {node} for node in self.graph}
        self.paths = [
            path
            for exposure in self.exposures
            for path in nx.all_simple_paths(self.graph.to_undirected(), exposure, self.outcomes)
            if not set(path[1:]) & set(self.exposures)
        ]

    def directed(self, path):
        return all(self.graph.has_edge(*step) for step in pairwise(path))

    def colliders(self, path):
        triples = zip(path, path[1:], path[2:], strict=False)
        return {b for a, b, c in triples if self.graph.has_edge(a, b) and self.graph.has_edge(c, b)}

    def is_open(self, path, held):
        meeting = self.colliders(path)
        return all(self.below[node] & held if node in meeting else node not in held for node in path[1:-1])

    def is_valid(self, held, effect):
        causal = [path for path in self.paths if self.directed(path) and (effect == "total" or len(path) == 2)]
        carriers = {node for path in causal for node in path[1:]} if effect == "total" else self.outcomes
        if any(self.below[node] & held for node in carriers):
            return False
        return not any(self.is_open(path, held) for path in self.paths if path not in causal)

    def valid_sets(self, effect):
        return {held for held in subsets(self.covariates) if self.is_valid(held, effect)}

    def question(self, effect):
        return {"dag": self.text, "exposure": self.exposures[0], "outcome": self.outcomes[0], "effect": effect}
