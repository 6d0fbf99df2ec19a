import pytest

from wilks_engine.compiled.kernels import KERNELS


@pytest.fixture(autouse=True)
def no_kernel_is_compiled_for_a_second_list_of_types():
    """A worker loads one of each as it starts, so a request would have to wait for any other."""
    before = {kernel: len(kernel.signatures) for kernel in KERNELS}
    yield
    assert not [kernel.__name__ for kernel in KERNELS if len(kernel.signatures) > max(before.get(kernel, 0), 1)]
