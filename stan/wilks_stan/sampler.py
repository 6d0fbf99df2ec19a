"""Runs CmdStan, through cmdstanpy, as the engine's sampler."""

import logging
import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_json

from wilks_engine.arrays import Array
from wilks_engine.bayes.laplace import LaplaceApproximation
from wilks_engine.bayes.posterior import Posterior
from wilks_engine.bayes.sampling import CHAINS, Chains, Tuning
from wilks_engine.progress import Progress
from wilks_schemas import limits
from wilks_schemas.problems import Refusal
from wilks_stan.model_data import stan_data
from wilks_stan.toolchain import Toolchain
from wilks_stan.work_directory import work_directory


class CmdStan:
    """The engine's `Sampler`. Each run has a temporary folder, and a process for each chain."""

    def __init__(self, toolchain: Callable[[], Toolchain]) -> None:
        """The toolchain is asked for only when it is needed, since getting it may mean installing it."""
        self._toolchain = toolchain

    def sample(
        self, posterior: Posterior, laplace: LaplaceApproximation, inits: Array, tuning: Tuning, progress: Progress
    ) -> Chains:
        size = len(laplace.centre)
        starts = [{"z": point[:size], "effects": point[size:]} for point in inits]
        chains = self._run(self._toolchain().own_program(), stan_data(posterior, laplace), starts, tuning, progress)
        return Chains(chains.values, chains.divergences)

    def inputs_of(self, source: str) -> dict[str, Any]:
        variables = self._toolchain().describe(source)
        if "log_lik" not in variables["generated quantities"] | variables["transformed parameters"]:
            hint = "Give each observation's log-likelihood in generated quantities, as `vector[N] log_lik`."
            raise Refusal("invalid_program", "The program has no `log_lik`.", hint)
        return dict(variables["inputs"])

    def sample_program(self, source: str, data: dict[str, Any], tuning: Tuning, progress: Progress) -> Chains:
        chains = self._run(self._toolchain().users_program(source), data, None, tuning, progress)
        scored = np.array([name.split("[")[0] == "log_lik" for name in chains.names], bool)
        names = tuple(name for name, is_scored in zip(chains.names, scored, strict=True) if not is_scored)
        if len(names) > limits.COEFFICIENTS or not scored.any():
            detail = f"The program must give 1 or more of `log_lik`, and at most {limits.COEFFICIENTS:,} other values."
            raise Refusal("limit_exceeded", detail, "Declare the rest inside a block of their own.")
        log_lik = chains.values[..., scored].reshape(CHAINS * tuning.draws, -1)
        return Chains(chains.values[..., ~scored], chains.divergences, names, log_lik)

    def _run(self, program: Path, data: dict[str, Any], inits: Any, tuning: Tuning, progress: Progress) -> Chains:
        import cmdstanpy

        logging.getLogger("cmdstanpy").disabled = True
        # The work directory closes first, which ends the chains, so that the thread finishes if the job is stopped.
        with ThreadPoolExecutor(1) as thread, work_directory() as work:
            try:
                _write(work.folder / "data.json", data)
            except (ValueError, TypeError) as error:
                raise Refusal("invalid_request", f"The program's data is not numbers: {error}", None) from None
            starts = [work.folder / f"start-{chain}.json" for chain in range(CHAINS)]
            for path, start in zip(starts, inits or [{}] * CHAINS, strict=True):
                _write(path, start)
            running = thread.submit(
                cmdstanpy.CmdStanModel(exe_file=work.wrapper(program)).sample,
                data=str(work.folder / "data.json"),
                inits=list(map(str, starts)),
                chains=CHAINS,
                parallel_chains=min(CHAINS, 2 * (os.cpu_count() or 1)),
                seed=tuning.seed,
                iter_warmup=tuning.warmup,
                iter_sampling=tuning.draws,
                metric=tuning.metric,
                adapt_delta=tuning.acceptance,
                max_treedepth=tuning.depth,
                output_dir=work.folder,
                sig_figs=10,
                refresh=50,
                show_progress=False,
            )
            while wait([running], 0.25).not_done:
                progress(
                    sum(int(done[-1]) for text in _logs(work.folder) if (done := re.findall(r"(\d+)%", text)))
                    / CHAINS
                    / 100
                )
            try:
                fit = running.result()
            except (RuntimeError, ValueError):
                lines = [line.strip() for text in _logs(work.folder)[:1] for line in text.splitlines()]
                cause = next(
                    (line for line in reversed(lines) if "Exception" in line or "rror" in line), "It stopped early."
                )
                raise Refusal(
                    "sampling_failed", f"Stan could not sample. {cause[:500]}", "Check the data and the priors."
                ) from None
            shown = [at for at, name in enumerate(fit.column_names) if not name.endswith("__")]
            divergences = 0 if fit.divergences is None else int(fit.divergences.sum())
            return Chains(
                fit.draws()[..., shown].swapaxes(0, 1), divergences, tuple(fit.column_names[at] for at in shown)
            )


def _write(path: Path, variables: dict[str, Any]) -> None:
    """As cmdstanpy's `write_stan_json`, and ten times as fast."""
    from stanio.json import process_dictionary

    path.write_bytes(to_json(process_dictionary(variables), inf_nan_mode="constants"))


def _logs(folder: Path) -> list[str]:
    """The end of what each chain has printed."""
    tails = []
    for path in sorted(folder.glob("*stdout*.txt")):
        with path.open("rb") as log:
            log.seek(max(path.stat().st_size - 4000, 0))
            tails.append(log.read().decode(errors="replace"))
    return tails
