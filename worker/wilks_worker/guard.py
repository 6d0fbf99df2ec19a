"""Ties a program, and all that it starts, to the life of its parent: `python guard.py PROGRAM ARGUMENTS…`.

The parent starts the guard in a new session and holds its standard input open. When that closes, even because the
parent was killed, or when the program ends, the guard ends the whole process group.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time

GRACE_SECONDS = 2.0
_PR_SET_PDEATHSIG = 1


def _die_with_guard() -> None:
    """In case the guard and its parent are killed together."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def main(command: list[str]) -> None:
    program = subprocess.Popen(command, stdin=subprocess.DEVNULL, close_fds=False, preexec_fn=_die_with_guard)

    def stop_when_orphaned() -> None:
        sys.stdin.buffer.read()
        program.terminate()
        time.sleep(GRACE_SECONDS)
        program.kill()

    signal.signal(signal.SIGTERM, lambda *_: program.terminate())
    threading.Thread(target=stop_when_orphaned, daemon=True).start()
    program.wait()
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main(sys.argv[1:])
