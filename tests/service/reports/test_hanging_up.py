"""A caller who hangs up leaves nothing of their plot at work."""

import asyncio
import threading
from functools import partial

import anyio

from wilks_service.api.dispatch import Dispatcher
from wilks_service.reports.reporter import Reporter
from wilks_store.callers import LOCAL


class UnusedDispatcher:
    """It has no store, so it fails if a job is begun."""

    compute_in_passing = Dispatcher.compute_in_passing


def test_a_plot_whose_caller_has_left_asks_for_no_job():
    reporter, outcomes = Reporter(UnusedDispatcher()), []

    def plot(scope):
        anyio.from_thread.run_sync(scope.cancel)
        # By now the cancellation has been delivered to every task that there was.
        for _ in range(5):
            anyio.from_thread.run_sync(lambda: None)
        reporter._follow(LOCAL, "dags", {})

    async def request():
        with anyio.CancelScope() as scope:
            await reporter._in_thread(partial(plot, scope))
        outcomes.append(scope.cancelled_caught)

    loop = threading.Thread(target=asyncio.run, args=[request()], daemon=True)
    loop.start()
    loop.join(30)
    assert outcomes == [True]
