"""Two ways to work on many problems at once: records of arrays, and generators that are advanced in step."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from wilks_engine.arrays import Array

Request = TypeVar("Request")
Reply = TypeVar("Reply")
Outcome = TypeVar("Outcome")


@dataclass
class Batch:
    """A record whose fields are arrays with one entry for each member."""

    def select(self, members: Array | list[int]) -> Self:
        """A copy with only these members."""
        return type(self)(*(values[members] for values in vars(self).values()))

    def put(self, members: Array, part: Self) -> None:
        """Overwrites these members with those of `part`."""
        for ours, theirs in zip(vars(self).values(), vars(part).values(), strict=True):
            ours[members] = theirs

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The members of all the parts, in order."""
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @classmethod
    def in_order(cls, parts: Sequence[tuple[Array, Self]]) -> Self:
        """One batch from parts of it, each with the places of its members in rising order."""
        if len(parts) == 1:
            return parts[0][1]
        return cls.joined([part for _, part in parts]).select(np.argsort(np.concatenate([at for at, _ in parts])))


def run_together(
    tasks: Sequence[Generator[Request, Reply, Outcome]], answer: Callable[[list[Request]], list[Reply]]
) -> list[Outcome]:
    """What each generator returns. Each reads as a plain algorithm, while their requests are answered as a batch."""
    outcomes: dict[int, Outcome] = {}
    replies: dict[int, Reply | None] = dict.fromkeys(range(len(tasks)))
    while replies:
        requests = {}
        for at, reply in replies.items():
            try:
                requests[at] = next(tasks[at]) if reply is None else tasks[at].send(reply)
            except StopIteration as stop:
                outcomes[at] = stop.value
        replies = dict(zip(requests, answer(list(requests.values())) if requests else (), strict=True))
    return [outcomes[at] for at in range(len(tasks))]
