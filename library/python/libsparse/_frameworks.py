"""What the package needs of an array library. Each is imported only once one of its arrays is seen."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native

if TYPE_CHECKING:
    from ._pattern import Pattern, Products

Array: TypeAlias = Any
Shape: TypeAlias = tuple[int, int]

DLPACK_CPU = 1


class Framework(ABC):
    """An array library, on one device."""

    module: Any

    @abstractmethod
    def adopt(self, array: Array) -> Array:
        """This library's view of an array, which may be another's."""

    @abstractmethod
    def empty(self, shape: tuple[int, ...], dtype: Any) -> Array: ...

    @abstractmethod
    def copy(self, array: Array) -> Array:
        """A copy in row order."""

    @abstractmethod
    def export(self, array: Array) -> object:
        """The array as the native module takes it. No stream waits for another."""

    @abstractmethod
    def csr(self, shape: Shape, offsets: Array, columns: Array, values: Array) -> Any:
        """This library's own sparse matrix."""

    def current(self) -> AbstractContextManager[object]:
        """Makes the device current."""
        return nullcontext()

    def stream(self) -> tuple[int, object]:
        """The address of the current stream, and the object that owns it."""
        return 0, None

    def is_capturing(self) -> bool:
        return False

    def products(self, pattern: Pattern) -> Products:
        """The pattern's products as this library must call them."""
        return pattern

    def handle(self) -> _native.Handle:
        """A handle for one call, on the current stream."""
        return self._handle.on(*self.stream())

    def operand(self, array: Array) -> _native.Operand:
        """The array itself if its strides allow, or else a copy."""
        operand = self._handle.operand(self.export(array)) or self._handle.operand(self.export(self.copy(array)))
        assert operand
        return operand

    def product_type(self, operand: Array) -> Any:
        return self.module.int32 if operand.dtype == self.module.int8 else operand.dtype

    @cached_property
    def _handle(self) -> _native.Handle:
        return _native.Handle(lambda size: self.export(self.empty((size,), self.module.uint8)))


class NumPy(Framework):
    name = "numpy"
    sparse_name = "scipy.sparse"

    def __init__(self, device: int) -> None:
        self.module = importlib.import_module(self.name)
        self.device = device

    def adopt(self, array: Array) -> Array:
        return array if isinstance(array, self.module.ndarray) else self.module.from_dlpack(require_dlpack(array))

    def empty(self, shape: tuple[int, ...], dtype: Any) -> Array:
        return self.module.empty(shape, dtype)

    def copy(self, array: Array) -> Array:
        return array.copy("C")

    def export(self, array: Array) -> object:
        return array

    def csr(self, shape: Shape, offsets: Array, columns: Array, values: Array) -> Any:
        return importlib.import_module(self.sparse_name).csr_matrix((values, columns, offsets), shape=shape)


class CuPy(NumPy):
    name = "cupy"
    sparse_name = "cupyx.scipy.sparse"

    def export(self, array: Array) -> object:
        return array.__dlpack__(stream=-1)

    def current(self) -> AbstractContextManager[object]:
        device: AbstractContextManager[object] = self.module.cuda.Device(self.device)
        return device

    def stream(self) -> tuple[int, object]:
        stream = self.module.cuda.get_current_stream()
        return stream.ptr, stream

    def is_capturing(self) -> bool:
        stream = self.module.cuda.get_current_stream()
        return bool(stream.ptr != 0 and stream.is_capturing())


def require_dlpack(array: Array) -> Array:
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"libsparse needs an array, not a {type(array).__name__}")
    return array


def is_tensor(array: Array) -> bool:
    return "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor)


@cache
def _on_device(kind: type[NumPy], device: int) -> Framework:
    return kind(device)


def framework_of(array: Array) -> Framework:
    """An array's own library. One that is known only by DLPack gets NumPy, or on a GPU CuPy or else PyTorch."""
    if not is_tensor(array):
        device_type, device = require_dlpack(array).__dlpack_device__()
        if device_type == DLPACK_CPU:
            return _on_device(NumPy, 0)
        if importlib.util.find_spec("cupy"):
            return _on_device(CuPy, device)
    from . import _torch

    return _torch.framework_of(array)
