"""Cleans up after a job, however it ends. Both forms run with no packages, so that they start at once.

`janitor.py watch FOLDER` leads a process group. When its standard input closes, even because the worker was killed, it
ends the group and removes the folder. `janitor.py join GROUP BYTES PROGRAM…` runs a program in that group, with a limit
on its memory and on the size of each file that it writes.
"""

import contextlib
import os
import resource
import shutil
import signal
import sys
import time


def watch(folder: str) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.stdin.buffer.read()
    os.killpg(0, signal.SIGTERM)
    for _ in range(20):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):  # noqa: PTH110
            break
        time.sleep(0.05)
    os.killpg(0, signal.SIGKILL)


def join(group: str, limit: str, *command: str) -> None:
    os.setpgid(0, int(group))
    for kind in (resource.RLIMIT_AS, resource.RLIMIT_FSIZE):
        with contextlib.suppress(ValueError):  # macOS has no limit on address space.
            resource.setrlimit(kind, (int(limit), int(limit)))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.nice(5)
    os.execvp(command[0], command)


if __name__ == "__main__":
    (watch if sys.argv[1] == "watch" else join)(*sys.argv[2:])
