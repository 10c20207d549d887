"""Index arrays with their plans, and the operations on them. Values come with each call."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Protocol

from . import _native
from ._frameworks import Array, Shape, framework_of
from ._native import Error, Handle, Operand, Plan, Sparse
from ._plans import Entry, Plans

TRANSPOSED_FORMAT = {"csr": "csc", "csc": "csr", "coo": "coo", "bsr": "bsc"}
FACTORISATIONS = {"ILU0": (_native.plan_ilu0, _native.ilu0), "IC0": (_native.plan_ic0, _native.ic0)}


class Products(Protocol):
    """The operations that have gradients."""

    def product(self, values: Array, transposed: bool, x: Array) -> Array: ...

    def reduce(self, values: Array, transposed: bool, x: Array, reduction: str) -> Array: ...

    def sample(self, left: Array, right: Array) -> Array: ...


class Pattern:
    def __init__(
        self, format: str, shape: Shape, first: Array, second: Array, block: tuple[int, ...], constant: Array | None
    ) -> None:
        """`first` is the offsets or COO's rows, and `second` the other indices.

        `block` is the shape of an entry's values, which is () but for BSR. Plans may copy `constant` values.
        """
        self.framework = framework_of(first)
        self.format = format
        self.shape = shape
        self.first = self.framework.adopt(first)
        self.second = self.framework.adopt(second)
        self.block = block
        self.constant = constant
        self._plans = Plans()

    def __reduce__(self) -> tuple[Any, ...]:
        return Pattern, (self.format, self.shape, self.first, self.second, self.block, self.constant)

    def shape_of(self, transposed: bool) -> Shape:
        return (self.shape[1], self.shape[0]) if transposed else self.shape

    def format_of(self, transposed: bool) -> str:
        return TRANSPOSED_FORMAT[self.format] if transposed else self.format

    @property
    def values_shape(self) -> tuple[int, ...]:
        return (self.second.shape[0], *self.block)

    def flat(self, values: Array) -> Operand:
        """The values as the library reads them."""
        if not self.block:
            return self.framework.operand(values)
        if tuple(values.shape[1:]) != self.block:
            raise Error(f"the array of values has shape {tuple(values.shape)}, not {self.values_shape}")
        return self.framework.operand(values.reshape(-1))

    def describe(self, values: Operand, transposed: bool) -> Sparse:
        first, second = self._index_operands
        if transposed and self.format == "coo":
            first, second = second, first
        block = self.block or (1, 1)
        return Sparse(self.format_of(transposed), *self.shape_of(transposed), first, second, values, block)

    def product(self, values: Array, transposed: bool, x: Array) -> Array:
        plan, run = (_native.plan_spmv, _native.spmv) if x.ndim == 1 else (_native.plan_spmm, _native.spmm)
        with self.framework.current():
            y = self._product_for(transposed, x)
            operands = self.framework.operand(x), self.framework.operand(y)
            handle, a, planned = self._prepare(plan, values, transposed, operands)
            run(handle, a, *operands, planned)
        return y

    def reduce(self, values: Array, transposed: bool, x: Array, reduction: str, positions: Array = None) -> Array:
        """`positions`, if given, gets the place of each winning entry."""
        with self.framework.current():
            y = self._product_for(transposed, x)
            operands = self.framework.operand(x), self.framework.operand(y)
            handle, a, planned = self._prepare(_native.plan_spmm, values, transposed, operands)
            places = None if positions is None else self.framework.operand(positions)
            _native.reduce(handle, a, *operands, _native.Reduction[reduction], places, planned)
        return y

    def sample(self, left: Array, right: Array) -> Array:
        """The values of left @ right on the pattern."""
        with self.framework.current():
            values = self.framework.empty(self.values_shape, left.dtype)
            values[...] = 0  # Spare room is not written.
            operands = self.framework.operand(left), self.framework.operand(right)
            handle, c, planned = self._prepare(_native.plan_sddmm, values, False, operands)
            _native.sddmm(handle, c, *operands, planned)
        return values

    def solve(self, values: Array, transposed: bool, b: Array, lower: bool, unit: bool) -> Array:
        with self.framework.current():
            x = self.framework.empty(b.shape, b.dtype)
            operands = self.framework.operand(b), self.framework.operand(x)
            handle, a, planned = self._prepare(_native.plan_solve, values, transposed, triangle=(lower, unit))
            _native.solve(handle, a, *operands, planned)
        return x

    def factor(self, values: Array, transposed: bool, name: str) -> Array:
        """The values of the incomplete factors."""
        plan, run = FACTORISATIONS[name]
        with self.framework.current():
            factors = self.framework.copy(values)
            handle, a, planned = self._prepare(plan, factors, transposed)
            run(handle, a, planned)
            if planned and not self.framework.is_capturing() and (pivot := planned.bad_pivot(handle)):
                row = "block row" if self.block else "row"
                raise Error(f"{name} broke down: the pivot of {row} {pivot[0]} is {pivot[1]}")
        return factors

    def update_values(self) -> None:
        with self.framework.current():
            self._plans.update_values(self.framework.handle())

    @cached_property
    def _index_operands(self) -> tuple[Operand, Operand]:
        return self.framework.operand(self.first), self.framework.operand(self.second)

    @cached_property
    def _constant_operand(self) -> Operand | None:
        return None if self.constant is None else self.flat(self.constant)

    def _product_for(self, transposed: bool, x: Array) -> Array:
        return self.framework.empty((self.shape_of(transposed)[0], *x.shape[1:]), self.framework.product_type(x))

    def _prepare(
        self,
        make_plan: Callable[..., Plan],
        values: Array,
        transposed: bool,
        operands: tuple[Operand, ...] = (),
        triangle: tuple[bool, bool] | None = None,
    ) -> tuple[Handle, Sparse, Plan | None]:
        """A handle, the matrix, and the plan that make_plan(handle, matrix, *operands) gave, now or earlier."""
        handle = self.framework.handle()
        stored = self.flat(values)
        a = self.describe(stored, transposed)
        is_constant = self._constant_operand is not None and stored.address == self._constant_operand.address
        if is_constant:
            a.set_constant()
        if triangle:
            a.set_triangle(*triangle)
        key: Hashable = (make_plan, values.dtype, transposed, triangle, is_constant, *[x.layout for x in operands])
        if self.framework.is_capturing():
            return handle, a, self._plans.for_capture(handle.stream, key)

        def make() -> Entry:
            return Entry(make_plan(handle, a, *operands), a if is_constant else None)

        return handle, a, self._plans.get(handle.stream, key, make)
