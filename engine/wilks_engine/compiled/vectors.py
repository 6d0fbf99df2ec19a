"""Loops over vectors, for kernels to call. The first vector gives the length."""

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import subroutine, summing_subroutine

_SMALL = 32


@summing_subroutine
def dot(x: Array, y: Array) -> float:
    """Σ x y."""
    total = 0.0
    for i in range(len(x)):
        total += x[i] * y[i]
    return total


@summing_subroutine
def four_dots(x: Array, a: Array, b: Array, c: Array, d: Array) -> tuple[float, float, float, float]:
    """Σ x a, Σ x b, Σ x c and Σ x d, in about the time of two."""
    first = second = third = fourth = 0.0
    for i in range(len(x)):
        first, second, third, fourth = (
            first + x[i] * a[i],
            second + x[i] * b[i],
            third + x[i] * c[i],
            fourth + x[i] * d[i],
        )
    return first, second, third, fourth


@summing_subroutine
def weighted_squares(weights: Array, x: Array) -> float:
    """Σ weights x²."""
    total = 0.0
    for i in range(len(weights)):
        total += weights[i] * x[i] * x[i]
    return total


@summing_subroutine
def add_multiple(y: Array, factor: float, x: Array) -> None:
    """y += factor × x."""
    for i in range(len(y)):
        y[i] += factor * x[i]


@subroutine
def multiply(product: Array, x: Array, y: Array) -> None:
    """product = x × y."""
    for i in range(len(product)):
        product[i] = x[i] * y[i]


@subroutine
def copy(target: Array, source: Array) -> None:
    """target = source."""
    for i in range(len(target)):
        target[i] = source[i]


@subroutine
def fill(target: Array, value: float) -> None:
    """target = value."""
    for i in range(len(target)):
        target[i] = value


@subroutine
def clear(matrix: Array) -> None:
    """Sets a matrix's lower triangle to 0. A small one is cleared whole, which is quicker."""
    if len(matrix) > _SMALL:
        for j in range(len(matrix)):
            fill(matrix[j, : j + 1], 0.0)
    else:
        for j in range(matrix.shape[0]):
            for k in range(matrix.shape[1]):
                matrix[j, k] = 0.0
