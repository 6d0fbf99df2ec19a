"""A temporary folder, and the programs that work in it, which all go when the job does."""

import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wilks_schemas import limits
from wilks_stan import janitor

_JANITOR = [sys.executable, "-I", "-S", janitor.__file__]


@dataclass(frozen=True)
class Workshop:
    folder: Path
    group: int

    def tied(self, *command: str | Path) -> list[str]:
        """The command, such that it ends with the workshop."""
        return [*_JANITOR, "join", str(self.group), str(limits.STAN_BYTES), *map(str, command)]

    def stand_in(self, program: Path) -> Path:
        """A program that runs `program` tied, for cmdstanpy, which has no hook for how it starts one."""
        path = self.folder / "program"
        path.write_text(f'#!/bin/sh\nexec {shlex.join(self.tied(program))} "$@"\n')
        path.chmod(0o700)
        return path


@contextmanager
def workshop() -> Iterator[Workshop]:
    folder = Path(tempfile.mkdtemp(prefix="wilks-stan-"))
    with subprocess.Popen([*_JANITOR, "watch", folder], stdin=subprocess.PIPE, process_group=0) as watcher:
        yield Workshop(folder, watcher.pid)
