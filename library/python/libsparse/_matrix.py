"""The sparse matrix that users see, and its incomplete factors."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from . import _native
from ._frameworks import Array, Shape, framework_of, is_tensor
from ._native import Error, Plan, Sparse
from ._pattern import TRANSPOSED_FORMAT, Pattern

Reduction: TypeAlias = Literal["sum", "mean", "max", "min"]


def arrays_of(source: Any) -> tuple[str, Array, Array, Array]:
    """The format and the arrays of a framework's sparse matrix."""
    if is_tensor(source):
        from . import _torch

        return _torch.arrays_of(source)
    format = getattr(source, "format", None)
    if format not in TRANSPOSED_FORMAT:
        raise TypeError(f"libsparse needs a CSR, CSC, COO or BSR matrix, not a {type(source).__name__}")
    source.sum_duplicates()  # Otherwise SciPy or CuPy may later reorder the arrays under the plans.
    first, second = (source.row, source.col) if format == "coo" else (source.indptr, source.indices)
    return format, first, second, source.data


class Matrix:
    """A sparse matrix over a framework's arrays, which keeps its plans. Its offsets and indices must not change."""

    __array_ufunc__ = None  # So that NumPy and CuPy leave x @ A to __rmatmul__.
    # It must have no __torch_function__: with one, torch.compile traces A @ x as x @ A.

    def __init__(self, source: Any, *, constant: bool = False) -> None:
        """Wraps a CSR, CSC, COO or BSR matrix of PyTorch, CuPy or SciPy.

        Each call reads the values as they then are. If they are `constant`, plans may keep a copy instead.
        """
        self._wrap(*arrays_of(source), source.shape, constant)

    @classmethod
    def csr(cls, offsets: Array, columns: Array, values: Array, shape: Shape, *, constant: bool = False) -> Matrix:
        """Wraps the arrays of compressed rows, which may be any that offer DLPack."""
        return cls.__new__(cls)._wrap("csr", offsets, columns, values, shape, constant)

    @classmethod
    def csc(cls, offsets: Array, rows: Array, values: Array, shape: Shape, *, constant: bool = False) -> Matrix:
        """Likewise for compressed columns."""
        return cls.__new__(cls)._wrap("csc", offsets, rows, values, shape, constant)

    @classmethod
    def coo(cls, rows: Array, columns: Array, values: Array, shape: Shape, *, constant: bool = False) -> Matrix:
        """Likewise for coordinates."""
        return cls.__new__(cls)._wrap("coo", rows, columns, values, shape, constant)

    @classmethod
    def bsr(cls, offsets: Array, columns: Array, values: Array, shape: Shape, *, constant: bool = False) -> Matrix:
        """Likewise for compressed rows of blocks. The values' shape is (blocks, rows of a block, its columns)."""
        return cls.__new__(cls)._wrap("bsr", offsets, columns, values, shape, constant)

    @property
    def shape(self) -> Shape:
        return self._pattern.shape_of(self._transposed)

    @property
    def format(self) -> str:
        return self._pattern.format_of(self._transposed)

    @property
    def values(self) -> Array:
        return self._values

    @property
    def dtype(self) -> Any:
        return self._values.dtype

    @property
    def nnz(self) -> int:
        return math.prod(self._values.shape)

    @property
    def T(self) -> Matrix:
        """The transpose, over the same arrays."""
        return self._view(self._values, not self._transposed)

    def __repr__(self) -> str:
        return (
            f"<libsparse.Matrix: {self.shape[0]} x {self.shape[1]}, {self.nnz} entries of {self.dtype}, {self.format}>"
        )

    def with_values(self, values: Array) -> Matrix:
        """A matrix with this one's pattern and plans, and other values."""
        return self._view(self._adopt(values), self._transposed)

    def update_values(self) -> None:
        """Tells the plans that values which were declared constant have changed."""
        self._pattern.update_values()

    def __matmul__(self, other: Matrix | Array) -> Any:
        if isinstance(other, Matrix):
            return self._combine(_native.plan_multiply, _native.multiply, (self.shape[0], other.shape[1]), other)
        return self.spmm(other)

    def __rmatmul__(self, x: Array) -> Array:
        x = self._adopt(x)
        return self.T.spmm(x) if x.ndim == 1 else self.T.spmm(x.T).T

    def __add__(self, other: Matrix) -> Matrix:
        if not isinstance(other, Matrix):
            return NotImplemented
        return self._combine(_native.plan_add, _native.add, self.shape, other)

    def __sub__(self, other: Matrix) -> Matrix:
        if not isinstance(other, Matrix):
            return NotImplemented
        return self._combine(_native.plan_add, _native.subtract, self.shape, other)

    def matvec(self, x: Array) -> Array:
        """A @ x. With rmatvec, this makes it a LinearOperator for the solvers of CuPy and SciPy."""
        return self @ x

    def rmatvec(self, x: Array) -> Array:
        """The product of the conjugate transpose."""
        return (self.T @ x.conj()).conj()

    matmat = matvec
    rmatmat = rmatvec

    def spmm(self, x: Array, reduce: Reduction = "sum") -> Array:
        """A @ x, with each row's terms reduced in this way. All but the sum need CSR. An empty row gives 0."""
        if reduce == "sum":
            return self._products.product(self._values, self._transposed, self._adopt(x))
        if reduce not in ("mean", "max", "min"):
            raise Error(f"reduce is {reduce!r}, not 'sum', 'mean', 'max' or 'min'")
        return self._products.reduce(self._values, self._transposed, self._adopt(x), reduce)

    def sddmm(self, left: Array, right: Array) -> Matrix:
        """The entries of left @ right on this matrix's pattern, whose values are not read."""
        left, right = self._adopt(left), self._adopt(right)
        if self._transposed:
            left, right = right.T, left.T
        return self.with_values(self._products.sample(left, right))

    def solve_triangular(self, b: Array, *, lower: bool = True, unit_diagonal: bool = False) -> Array:
        """Solves with one triangle, and ignores the other. What depends on a zero pivot becomes NaN."""
        return self._pattern.solve(self._values, self._transposed, self._adopt(b), bool(lower), bool(unit_diagonal))

    def ilu0(self) -> Preconditioner:
        """The incomplete LU factors with no fill. Raises Error for a bad pivot."""
        return Preconditioner(self.with_values(self._pattern.factor(self._values, self._transposed, "ILU0")), False)

    def ic0(self) -> Preconditioner:
        """Likewise the incomplete Cholesky factor, from the lower triangle."""
        return Preconditioner(self.with_values(self._pattern.factor(self._values, self._transposed, "IC0")), True)

    def tocsr(self) -> Matrix:
        """A copy in CSR, with sorted rows and duplicates added."""
        return self._combine(_native.plan_convert, _native.convert, self.shape)

    def export(self) -> Any:
        """Such a copy, as the framework's own sparse matrix."""
        copy = self.tocsr()
        with self._pattern.framework.current():
            return self._pattern.framework.csr(self.shape, copy._pattern.first, copy._pattern.second, copy._values)

    def _wrap(self, format: str, first: Array, second: Array, values: Array, shape: Shape, constant: bool) -> Matrix:
        if len(shape) != 2:
            raise Error(f"a matrix has 2 dimensions, not {len(shape)}")
        if constant and getattr(values, "requires_grad", False):
            raise Error("values that require a gradient cannot be constant")
        shape = operator.index(shape[0]), operator.index(shape[1])
        self._values = framework_of(first).adopt(values)
        if format == "bsr" and self._values.ndim != 3:
            raise Error(f"the values of a BSR matrix have 3 dimensions, not {self._values.ndim}")
        block = tuple(self._values.shape[1:]) if format == "bsr" else ()
        self._pattern = Pattern(format, shape, first, second, block, self._values if constant else None)
        self._products = self._pattern.framework.products(self._pattern)
        self._transposed = False
        return self

    def _view(self, values: Array, transposed: bool) -> Matrix:
        view = object.__new__(Matrix)
        view._pattern, view._products = self._pattern, self._products
        view._values, view._transposed = values, transposed
        return view

    def _adopt(self, array: Array) -> Array:
        return self._pattern.framework.adopt(array)

    def _combine(self, plan: Callable[..., Plan], fill: Callable[..., None], shape: Shape, *others: Matrix) -> Matrix:
        """The CSR result of an operation on this matrix and the others."""
        framework = self._pattern.framework
        if any(other._pattern.framework is not framework for other in others):
            raise Error("the matrices belong to different frameworks or devices")
        matrices = (self, *others)
        index_type = max((a._pattern.first.dtype for a in matrices), key=lambda dtype: dtype.itemsize)
        with framework.current():
            handle = framework.handle()
            operands = [a._pattern.describe(a._pattern.flat(a._values), a._transposed) for a in matrices]
            offsets = framework.empty((shape[0] + 1,), index_type)

            def allocate(entries: int) -> tuple[tuple[Array, Array, Array], Sparse]:
                arrays = offsets, framework.empty((entries,), index_type), framework.empty((entries,), self.dtype)
                first, second, values = map(framework.operand, arrays)
                return arrays, Sparse("csr", *shape, first, second, values, (1, 1))

            planned = plan(handle, *operands, allocate(0)[1])
            arrays, result = allocate(planned.entries)
            fill(handle, *operands, result, planned)
        return Matrix.csr(*arrays, shape)


class Preconditioner:
    """The inverse of a product of incomplete factors, as a LinearOperator: what a solver takes as M."""

    def __init__(self, factors: Matrix, cholesky: bool) -> None:
        self.factors = factors
        """L below the diagonal and U from it on, or for Cholesky L up to the diagonal."""
        self.shape = factors.shape
        self.dtype = factors.dtype
        self._cholesky = cholesky

    def matvec(self, x: Array) -> Array:
        y = self.factors.solve_triangular(x, unit_diagonal=not self._cholesky)
        if self._cholesky:
            return self.factors.T.solve_triangular(y.conj(), lower=False).conj()
        return self.factors.solve_triangular(y, lower=False)

    def rmatvec(self, x: Array) -> Array:
        if self._cholesky:
            return self.matvec(x)
        y = self.factors.T.solve_triangular(x.conj())
        return self.factors.T.solve_triangular(y, lower=False, unit_diagonal=True).conj()

    __matmul__ = matmat = matvec
    rmatmat = rmatvec
