"""PyTorch as a framework."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import torch
from torch import Tensor

from ._frameworks import Array, Framework, Shape, require_dlpack
from ._native import Error
from ._operators import Operators
from ._pattern import Pattern, Products


class Torch(Framework):
    module = torch

    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.is_gpu = device.type == "cuda"

    def adopt(self, array: Array) -> Tensor:
        return array if isinstance(array, Tensor) else torch.utils.dlpack.from_dlpack(require_dlpack(array))

    def empty(self, shape: tuple[int, ...], dtype: torch.dtype) -> Tensor:
        return torch.empty(shape, dtype=dtype, device=self.device)

    def copy(self, array: Tensor) -> Tensor:
        return array.clone(memory_format=torch.contiguous_format)

    def export(self, array: Tensor) -> object:
        if array.requires_grad and torch.is_grad_enabled():
            raise Error("this operation has no gradient, but a tensor requires one: use detach() or torch.no_grad()")
        # DLPack cannot say that a tensor is lazily conjugated or negated.
        return torch.to_dlpack(array.resolve_conj().resolve_neg())  # type: ignore[attr-defined]

    def csr(self, shape: Shape, offsets: Tensor, columns: Tensor, values: Tensor) -> Any:
        return torch.sparse_csr_tensor(offsets, columns, values, shape, check_invariants=False)

    def current(self) -> AbstractContextManager[object]:
        return torch.cuda.device(self.device) if self.is_gpu else nullcontext()

    def stream(self) -> tuple[int, object]:
        return (torch.cuda.current_stream(self.device).cuda_stream if self.is_gpu else 0), None

    def is_capturing(self) -> bool:
        return self.is_gpu and torch.cuda.is_current_stream_capturing()

    def products(self, pattern: Pattern) -> Products:
        return Operators(pattern)


_on_device = cache(Torch)


def framework_of(array: Array) -> Framework:
    return _on_device((array if isinstance(array, Tensor) else torch.utils.dlpack.from_dlpack(array)).device)


def arrays_of(source: Tensor) -> tuple[str, Tensor, Tensor, Tensor]:
    if source.layout not in (torch.sparse_csr, torch.sparse_csc, torch.sparse_coo, torch.sparse_bsr):
        raise TypeError(f"libsparse needs a CSR, CSC, COO or BSR matrix, not one of layout {source.layout}")
    if source.sparse_dim() != 2 or source.ndim != 2:
        raise Error("a matrix has 2 sparse dimensions and no others")
    if source.layout in (torch.sparse_csr, torch.sparse_bsr):
        format = "csr" if source.layout == torch.sparse_csr else "bsr"
        first, second, values = source.crow_indices(), source.col_indices(), source.values()
    elif source.layout == torch.sparse_csc:
        format, first, second, values = "csc", source.ccol_indices(), source.row_indices(), source.values()
    elif source.requires_grad:  # Only the values of a coalesced tensor have a gradient.
        source = source.coalesce()
        format, (first, second), values = "coo", source.indices(), source.values()
    else:
        format, (first, second), values = "coo", source._indices(), source._values()
    # torch.compile cannot take a view of a sparse tensor, which the values are until they are detached.
    return format, first, second, values if values.requires_grad else values.detach()
