"""Memory that a worker's processes share, in which each says what it is working on. Writing there is free."""

import ctypes
import mmap
import time

from wilks_worker.store.jobs import Lease


class Slot(ctypes.Structure):
    """`began` is 0 while the process is idle, and otherwise tells one piece of work from the next.

    The warden asks for that work to stop by copying it to `unwanted`. A process that is `helping` with another's job
    holds no lease.
    """

    _fields_ = [
        ("began", ctypes.c_int64),
        ("unwanted", ctypes.c_int64),
        ("progress", ctypes.c_double),
        ("pid", ctypes.c_int64),
        ("attempt", ctypes.c_int64),
        ("helping", ctypes.c_bool),
        ("job", ctypes.c_char * 32),
    ]

    def begin(self, lease: Lease, helping: bool) -> None:
        self.job, self.attempt, self.helping, self.progress = lease.id.encode(), lease.attempt, helping, 0.0
        self.began = time.monotonic_ns()

    @property
    def lease(self) -> Lease:
        return Lease(self.job.decode(), self.attempt)

    @property
    def seconds(self) -> float:
        return float(time.monotonic_ns() - self.began) / 1e9


def shared_slots(count: int) -> list[Slot]:
    """For processes that are forked from this one."""
    size = ctypes.sizeof(Slot)
    memory = mmap.mmap(-1, count * size)
    return [Slot.from_buffer(memory, index * size) for index in range(count)]
