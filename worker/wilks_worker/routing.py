"""Which of Celery's queues a job's message goes to, and with what priority.

No request says how long it will take. So on a busy server a job starts in the quick pool, and the warden moves it to
the long queue if it proves long. Its priority is its turn among its owner's jobs, so that owners alternate.
"""

from wilks_worker.broker import PRIORITIES, Broker
from wilks_worker.store.turns import Turn, TurnStore

_UNAWAITED = len(PRIORITIES) // 2
"""In the quick queue, the first priority of jobs whose callers are not waiting for them."""


class Router:
    def __init__(self, turns: TurnStore, broker: Broker) -> None:
        self._turns, self._broker = turns, broker
        self._long_processes = 0
        self._announced: dict[str, int] = {}

    def send(self, job_id: str, *, awaited: bool = True) -> None:
        for job in self._turns.of_job(job_id):
            if job.queue != "quick":
                self._broker.send(job.id, job.queue, job.turn)
            elif job.unfinished <= self._long_processes:
                # It waits for nothing there, and need not start again if it proves long.
                self._broker.send(job.id, "long", 0)
            else:
                self._broker.send(job.id, "quick", _quick_priority(job, awaited))

    def refresh(self) -> None:
        """Sends again the jobs whose messages may be lost, and those whose turn has come nearer. Copies do no harm."""
        self._long_processes = self._broker.processes("long")
        waiting, earlier = self._turns.waiting(), self._announced
        drained = {queue for queue in {job.queue for job in waiting} if self._broker.waiting(queue) is False}
        self._announced = {job.id: job.turn for job in waiting if job.is_next and job.queue != "quick"}
        for job in waiting:
            if (job.overdue and job.queue in drained) or self._announced.get(job.id) != earlier.get(job.id):
                self._broker.send(job.id, job.queue, _quick_priority(job, True) if job.queue == "quick" else job.turn)


def _quick_priority(job: Turn, awaited: bool) -> int:
    return min(job.turn, _UNAWAITED - 1) + (0 if awaited else _UNAWAITED)
