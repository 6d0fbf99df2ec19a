"""A bar on standard error, in a terminal or a notebook, once the work has lasted long enough to need one."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bar(*, compiles: bool) -> Iterator[Callable[[float], None]]:
    """Work that `compiles` runs in this process, where the solver's first use takes a minute."""
    from rich.console import Console

    if not ((console := Console(stderr=True)).is_terminal or console.is_jupyter):
        yield lambda _: None
        return
    from rich.progress import Progress

    bar = Progress(console=console, transient=True)
    task, due = bar.add_task("Working", total=1), time.monotonic() + _QUIET_SECONDS

    def advance(done: float) -> None:
        bar.update(task, completed=done, description="Working")
        if time.monotonic() >= due:
            bar.start()

    def announce() -> None:
        bar.update(task, description="Compiling, this once")
        bar.start()

    with ExitStack() as stack:
        stack.callback(lambda: bar.stop() if bar.live.is_started else None)
        if compiles:
            stack.enter_context(_on_compiling(announce))
        yield advance


def _on_compiling(action: Callable[[], None]) -> AbstractContextManager[object]:
    from numba.core import event

    class Compiling(event.Listener):
        def on_start(self, _: object) -> None:
            action()

        def on_end(self, _: object) -> None:
            pass

    listening: AbstractContextManager[object] = event.install_listener("numba:compile", Compiling())
    return listening
