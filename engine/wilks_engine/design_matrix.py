"""A design matrix in which a factor of many levels is stored as each row's level, and not as a column for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wilks_engine.arrays import Array, Rows, blocks_of


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """The transpose of R's `model.matrix`, (columns, rows), with the same few entries stored for every row.

    A dense entry lies in the same column in all rows. An indexed one names its column in each, and is 0 in a row that
    needs none, as at a reference level. No two entries share a column. This is the ELLPACK format.
    """

    size: int
    """The number of columns."""
    values: Array
    """(entries, rows), the dense ones first."""
    dense_columns: Array
    """The column of each dense entry, in rising order."""
    codes: Array
    """The column of each other entry in each row, as unsigned integers."""

    __array_ufunc__ = None
    """So that NumPy leaves `coefficients @ design` to this class."""

    @classmethod
    def of(cls, dense: Array) -> "DesignMatrix":
        """From an array, (columns, rows)."""
        return cls(len(dense), dense, np.arange(len(dense)), np.empty((0, dense.shape[1]), np.uint32))

    @property
    def rows(self) -> int:
        """How many."""
        return int(self.values.shape[1])

    @cached_property
    def has_intercept(self) -> bool:
        """Whether the first column is 1 in every row."""
        return self.dense_columns[:1].tolist() == [0] and not np.count_nonzero(self.values[0] != 1)

    def take(self, rows: Rows) -> "DesignMatrix":
        """These rows."""
        return DesignMatrix(self.size, self.values[:, rows], self.dense_columns, self.codes[:, rows])

    def select(self, columns: Sequence[int] | Array) -> "DesignMatrix":
        """These columns, which must be in rising order."""
        if len(columns) == self.size:
            return self
        places = np.full(self.size, -1)
        places[np.asarray(columns, np.intp)] = range(len(columns))
        dense, codes = places[self.dense_columns], places[self.codes]
        used = (codes >= 0).any(axis=1)
        values = np.vstack([self._dense[dense >= 0], np.where(codes >= 0, self._indexed, 0.0)[used]])
        codes = np.where(codes >= 0, codes, codes.max(axis=1, keepdims=True, initial=0))[used]
        return DesignMatrix(len(columns), values, dense[dense >= 0], codes.astype(np.uint32))

    def to_array(self) -> Array:
        """With every 0 written out."""
        if len(self.dense_columns) == self.size:
            return self.values
        array = np.zeros((self.size, self.rows))
        array[self.dense_columns] = self._dense
        array[self.codes, np.arange(self.rows)] = self._indexed
        return array

    def row_blocks(self) -> Iterator[Array]:
        """The rows as arrays of modest size, each (rows, columns), as `qr_factor` takes them."""
        return (self.take(block).to_array().T for block in blocks_of(self.rows, self.size, 4 * self.size))

    def __rmatmul__(self, coefficients: Array) -> Array:
        """The linear predictor, (…, rows), from coefficients (…, columns)."""
        eta = coefficients[..., self.dense_columns] @ self._dense
        for codes, values in zip(self.codes, self._indexed, strict=True):
            eta += coefficients[..., codes] * values
        return np.asarray(eta)

    def cross(self, by_row: Array) -> Array:
        """Xᵀy for each row y of a matrix: (members, columns)."""
        product = (self.sparse_part @ by_row.T).T if len(self.codes) else np.zeros((len(by_row), self.size))
        product[:, self.dense_columns] = by_row @ self._dense.T
        return np.asarray(product)

    def gram(self) -> Array:
        """XᵀX."""
        if len(self.dense_columns) == self.size:
            return np.asarray(self.values @ self.values.T)
        product = (self.sparse_part @ self.sparse_part.T).toarray()
        product[self.dense_columns] = self.cross(self._dense)
        product[:, self.dense_columns] = product[self.dense_columns].T
        return np.asarray(product)

    def with_values(self, values: Array) -> "DesignMatrix":
        """With other numbers in its stored entries: their squares, say."""
        return DesignMatrix(self.size, values, self.dense_columns, self.codes)

    def divided(self, divisors: Array) -> "DesignMatrix":
        """With each column divided by its own number."""
        return self.with_values(
            np.vstack([self._dense / divisors[self.dense_columns, None], self._indexed / divisors[self.codes]])
        )

    @cached_property
    def extremes(self) -> tuple[Array, Array]:
        """The least and the greatest value in each column."""
        low, high = np.zeros((2, self.size))
        if len(self.codes):
            low, high = self.sparse_part.min(axis=1).toarray(), self.sparse_part.max(axis=1).toarray()
        low[self.dense_columns], high[self.dense_columns] = self._dense.min(axis=1), self._dense.max(axis=1)
        return low, high

    def moments(self, weights: Array | None = None) -> tuple[Array, Array]:
        """Each column's mean and SD, with divisor n."""
        shares = np.full(self.rows, 1 / self.rows) if weights is None else weights / weights.sum()
        # In units of its largest value, a column can be squared whatever its size.
        units = np.exp2(np.frexp(np.maximum(self.extremes[1], -self.extremes[0]))[1] - 1)
        scaled = self.divided(units)
        means = scaled.cross(shares[None])[0]
        scaled.values[: len(self.dense_columns)] -= means[self.dense_columns, None]
        variances = scaled.with_values(np.square(scaled.values, out=scaled.values)).cross(shares[None])[0]
        indexed = ~np.isin(np.arange(self.size), self.dense_columns)
        return units * means, units * np.sqrt(np.maximum(variances - indexed * means**2, 0.0))

    @cached_property
    def sparse_part(self) -> Any:
        """The indexed entries as SciPy's `csr_array`, (columns, rows)."""
        from scipy import sparse

        rows = np.tile(np.arange(self.rows), len(self.codes))
        return sparse.csr_array((self._indexed.ravel(), (self.codes.ravel(), rows)), (self.size, self.rows))

    @property
    def _dense(self) -> Array:
        return self.values[: len(self.dense_columns)]

    @property
    def _indexed(self) -> Array:
        return self.values[len(self.dense_columns) :]
