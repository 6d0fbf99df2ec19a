"""The small dense routines, and when a kernel is compiled."""

import sys
from importlib import import_module

import numba
import numpy as np
import pytest

from wilks_engine.compiled import cholesky, kernels


@numba.njit
def without_row(packed, at, x):
    cholesky.remove(packed, at, 6, np.empty(6), np.empty(6))
    x = x.copy()
    cholesky.solve_lower(packed, x)
    cholesky.solve_upper(packed, x)
    return x


@pytest.mark.parametrize("at", range(6))
def test_a_cholesky_factor_loses_a_row_and_still_solves(at):
    root, x = np.random.default_rng(at).normal(size=(6, 9)), np.arange(5.0)
    matrix, rest = root @ root.T, np.delete(root, at, 0) @ np.delete(root, at, 0).T
    packed = np.linalg.cholesky(matrix)[np.tril_indices(6)]
    solved = without_row(packed, at, x)
    assert packed[:15] == pytest.approx(np.linalg.cholesky(rest)[np.tril_indices(5)])
    assert rest @ solved == pytest.approx(x, abs=1e-10)


def test_a_kernel_is_cached_anew_when_a_module_that_it_uses_changes(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "wilks_engine_outer.py").write_text(
        "from wilks_engine.compiled.kernels import kernel\nfrom wilks_engine_inner import inner\n"
        "@kernel\ndef outer():\n    return inner()\n"
    )
    for number in (1, 22):
        (tmp_path / "wilks_engine_inner.py").write_text(
            f"from wilks_engine.compiled.kernels import subroutine\n@subroutine\ndef inner():\n    return {number}\n"
        )
        monkeypatch.setattr(kernels, "KERNELS", [])
        kernels._fingerprint.cache_clear()
        assert import_module("wilks_engine_outer").outer() == number
        del sys.modules["wilks_engine_outer"], sys.modules["wilks_engine_inner"]
