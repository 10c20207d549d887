"""Matrices with at most two nonzeros in each group of four columns."""

from . import _native
from ._frameworks import Array, Shape, framework_of


def prune24(dense: Array) -> Array:
    """A copy that keeps the two largest magnitudes in each group of four columns."""
    framework = framework_of(dense)
    with framework.current():
        dense = framework.adopt(dense)
        pruned = framework.empty(dense.shape, dense.dtype)
        _native.prune24(framework.handle(), framework.operand(dense), framework.operand(pruned))
    return pruned


class Structured:
    """A compressed copy of a 2:4 matrix of f16, bf16, i8 or e4m3."""

    def __init__(self, dense: Array) -> None:
        """Raises Error for a group that has more than two nonzeros."""
        self._framework = framework = framework_of(dense)
        with framework.current():
            dense = framework.adopt(dense)
            if dense.ndim != 2:
                raise _native.Error(f"a matrix has 2 dimensions, not {dense.ndim}")
            self._compressed = _native.Compressed(framework.handle(), framework.operand(dense))
        self.shape: Shape = (dense.shape[0], dense.shape[1])
        self.dtype = dense.dtype

    def __matmul__(self, x: Array) -> Array:
        framework = self._framework
        with framework.current():
            x = framework.adopt(x)
            y = framework.empty((self.shape[0], *x.shape[1:]), framework.product_type(x))
            self._compressed.multiply(framework.handle(), framework.operand(x), None, framework.operand(y))
        return y

    def linear(self, x: Array, bias: Array = None) -> Array:
        """x @ A.T + bias in one pass, for an x of two dimensions."""
        framework = self._framework
        with framework.current():
            x = framework.adopt(x)
            if x.ndim != 2:
                raise _native.Error(f"x has {x.ndim} dimensions, not 2")
            y = framework.empty((len(x), self.shape[0]), framework.product_type(x))
            added = None if bias is None else framework.operand(framework.adopt(bias))
            self._compressed.multiply(framework.handle(), framework.operand(x.T), added, framework.operand(y.T))
        return y
