"""Users' own Stan programs, and what is left behind when a Stan job ends early."""

import contextlib
import os
import signal
from pathlib import Path

import psutil
import pytest

from analysing import by_name, columns, refusal, run, warned
from serving import Server, eventually

PROGRAM = """
data { int N; array[N] int deaths; real rate_of_prior; }
parameters { real<lower=0> rate; }
model { rate ~ gamma(2, rate_of_prior); deaths ~ poisson(rate); }
generated quantities { vector[N] log_lik; for (i in 1:N) log_lik[i] = poisson_lpmf(deaths[i] | rate); }
"""
OWN = {"name": "own", "stan": PROGRAM, "stan_data": {"rate_of_prior": 1}}
SLOW = {
    "data": {"example": "fir"},
    "model": {"formula": "cones ~ poly(dbh, 9) * wave", "family": "zinegbin"},
    "draws": 20_000,
}


def test_a_program_is_sampled_and_compared_with_the_same_model_in_wilks():
    (rate,) = run("posteriors", "horse", model=OWN, seed=1).coefficients
    assert abs(rate.mean - 198 / 281) < 4 * rate.mcse
    written = {"name": "written", "formula": "deaths ~ dpois(rate)", "priors": {"rate": "gamma(2, 1)"}}
    result = run("bayesian-comparisons", "horse", models=[OWN, written], seed=1)
    found = by_name(result.table)
    assert found["own"].pointwise == pytest.approx(found["written"].pointwise, abs=0.02)
    assert "unchecked_program" in warned(result)
    fewer = OWN | {"stan_data": {"rate_of_prior": 1, "N": 2, "deaths": [0, 1]}}
    assert refusal("bayesian-comparisons", "horse", models=[fewer, written]).code == "incomparable_models"
    problem = refusal("posteriors", columns(deaths=[0.5]), model=OWN)
    assert problem.code == "sampling_failed" and "deaths" in problem.detail


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (PROGRAM.replace("poisson(rate)", "poisson(rat)"), "line 4"),
        ('functions { #include "other.stan"\n }' + PROGRAM, "#include"),
        ("functions { real outside(real x); }" + PROGRAM, "definition"),
        (PROGRAM.replace("log_lik", "scores"), "log_lik"),
    ],
)
def test_a_faulty_program_is_refused_with_the_reason(program, words):
    problem = refusal("posteriors", "horse", model=OWN | {"stan": program})
    assert (problem.code, problem.field) == ("invalid_program", "model.stan") and words in problem.detail


def chains_of(server):
    found = []
    for process in server.descendants():
        with contextlib.suppress(psutil.Error):
            found += [process] * (
                "method=sample" in process.cmdline() and Path(process.exe()).parent.name == "programs"
            )
    return found


def folder_of(chain):
    return next(Path(word.split("=")[1]).parent for word in chain.cmdline() if word.endswith("data.json"))


def are_gone(chains, folder):
    return not folder.exists() and not any(c.is_running() and c.status() != psutil.STATUS_ZOMBIE for c in chains)


def test_a_stan_job_holds_up_no_fit_and_leaves_nothing_when_cancelled_or_killed(tmp_path):
    with Server(tmp_path / "home") as server:
        for ending in ("cancel", "kill"):
            path = server.start("posteriors", SLOW)
            chains = eventually(lambda: len(found := chains_of(server)) > 1 and found, 400)
            folder = folder_of(chains[0])
            assert server.result("fits", data={"example": "horse"}, model="deaths ~ dpois(l)")["converged"]
            if ending == "kill":
                os.kill(chains[0].ppid(), signal.SIGKILL)
            else:
                eventually(lambda path=path: server.client.get(path).json()["progress"] > 0.05)
            server.client.delete(path)
            assert eventually(lambda chains=chains, folder=folder: are_gone(chains, folder))


def test_without_a_toolchain_stan_routes_say_why_and_fits_work(tmp_path, monkeypatch):
    monkeypatch.setattr("serving.ENVIRONMENT", os.environ | {"CMDSTAN": str(tmp_path)})
    with Server(tmp_path / "home") as server:
        reply = server.client.post("/v1/posteriors", json=SLOW, headers={"Prefer": "wait=200"})
        assert (reply.status_code, reply.json()["code"]) == (503, "stan_unavailable")
        assert server.result("fits", data={"example": "horse"}, model="deaths ~ dpois(l)")["converged"]
