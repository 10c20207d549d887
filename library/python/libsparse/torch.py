"""Sparse products and a pruned layer, with gradients for dense operands and for values."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from ._matrix import Matrix, Reduction
from ._native import Error

__all__ = ["PrunedLinear", "sddmm", "spmm"]


def spmm(a: Matrix, x: Tensor, reduce: Reduction = "sum") -> Tensor:
    """a @ x, with each row's terms reduced in this way."""
    y: Tensor = a.spmm(x, reduce)
    return y


def sddmm(a: Matrix, left: Tensor, right: Tensor) -> Tensor:
    """The values of left @ right on a's pattern."""
    values: Tensor = a.sddmm(left, right).values
    return values


class PrunedLinear(nn.Module):
    """A linear layer that stores and trains only some of its weights."""

    offsets: Tensor
    columns: Tensor

    def __init__(self, linear: nn.Linear, mask: Tensor | None = None) -> None:
        """Copies the weights where `mask` is true, by default those that are not zero."""
        super().__init__()
        weight = linear.weight.detach()
        mask = (weight if mask is None else mask.to(weight.device)) != 0
        if mask.shape != weight.shape:
            raise Error(f"the mask has shape {tuple(mask.shape)}, the weights {tuple(weight.shape)}")
        self.out_features, self.in_features = weight.shape
        self.register_buffer("offsets", nn.functional.pad(mask.sum(1).cumsum(0), (1, 0)))
        self.register_buffer("columns", mask.nonzero()[:, 1].to(torch.int32))
        self.values = nn.Parameter(weight[mask])
        self.bias = None if linear.bias is None else nn.Parameter(linear.bias.detach().clone())
        self._wrap_pattern()

    def forward(self, x: Tensor) -> Tensor:
        y = spmm(self._weight.with_values(self.values), x.reshape(-1, x.shape[-1]).T).T
        y = y.reshape(*x.shape[:-1], self.out_features)
        return y if self.bias is None else y + self.bias.to(y.dtype)

    def extra_repr(self) -> str:
        return f"in_features={self.in_features}, out_features={self.out_features}, weights={len(self.values)}"

    def _wrap_pattern(self) -> None:
        """Starts again with no plans, as it must whenever the buffers move or change."""
        self._weight = Matrix.csr(self.offsets, self.columns, self.values, (self.out_features, self.in_features))

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> "PrunedLinear":
        super()._apply(fn, recurse)  # type: ignore[no-untyped-call]
        self._wrap_pattern()
        return self

    def _load_from_state_dict(self, *arguments: Any, **options: Any) -> None:
        super()._load_from_state_dict(*arguments, **options)
        self._wrap_pattern()
