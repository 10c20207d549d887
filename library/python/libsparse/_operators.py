"""A pattern's products as PyTorch operators, which autograd and torch.compile can see.

An operator takes only tensors and plain values. So a pattern travels as a token: a tensor on the CPU that holds its
number, and whose storage keeps it alive for as long as a backward pass may need it.
"""

import itertools
import sys
import weakref
from typing import Any

import torch
from torch import Tensor

from ._pattern import Pattern

# Plans outlive the call that allocates them, which the compiler's own CUDA graphs do not allow.
TAGS = (torch.Tag.cudagraph_unsafe,)

_numbers = itertools.count()
_patterns: weakref.WeakValueDictionary[int, Pattern] = weakref.WeakValueDictionary()


class _TokenStorage(bytearray):
    pattern: Pattern


def _token_for(pattern: Pattern) -> Tensor:
    number = next(_numbers)
    _patterns[number] = pattern
    storage = _TokenStorage(number.to_bytes(8, sys.byteorder))
    storage.pattern = pattern
    with torch.inference_mode(False):
        return torch.frombuffer(storage, dtype=torch.int64)


@torch.library.custom_op("libsparse::product", mutates_args=(), tags=TAGS)
def product(token: Tensor, values: Tensor, x: Tensor, transposed: bool, rows: int) -> Tensor:
    y: Tensor = _patterns[int(token)].product(values, transposed, x)
    return y


@torch.library.custom_op("libsparse::sample", mutates_args=(), tags=TAGS)
def sample(token: Tensor, left: Tensor, right: Tensor, shape: list[int]) -> Tensor:
    values: Tensor = _patterns[int(token)].sample(left, right)
    return values


@torch.library.custom_op("libsparse::mean", mutates_args=(), tags=TAGS)
def mean(token: Tensor, values: Tensor, x: Tensor, transposed: bool, offsets: Tensor) -> Tensor:
    y: Tensor = _patterns[int(token)].reduce(values, transposed, x, "mean")
    return y


@torch.library.custom_op("libsparse::extreme", mutates_args=(), tags=TAGS)
def extreme(
    token: Tensor, values: Tensor, x: Tensor, transposed: bool, rows: int, columns: Tensor, reduction: str
) -> tuple[Tensor, Tensor]:
    """The maximum or minimum, and the place among the values of each winning entry."""
    positions = x.new_empty((rows, *x.shape[1:]), dtype=torch.int64)
    return _patterns[int(token)].reduce(values, transposed, x, reduction, positions), positions


def _empty_product(x: Tensor, rows: int) -> Tensor:
    return x.new_empty((rows, *x.shape[1:]), dtype=torch.int32 if x.dtype == torch.int8 else x.dtype)


@product.register_fake
def _(token: Tensor, values: Tensor, x: Tensor, transposed: bool, rows: int) -> Tensor:
    return _empty_product(x, rows)


@sample.register_fake
def _(token: Tensor, left: Tensor, right: Tensor, shape: list[int]) -> Tensor:
    return left.new_empty(shape)


@mean.register_fake
def _(token: Tensor, values: Tensor, x: Tensor, transposed: bool, offsets: Tensor) -> Tensor:
    return _empty_product(x, offsets.shape[0] - 1)


@extreme.register_fake
def _(
    token: Tensor, values: Tensor, x: Tensor, transposed: bool, rows: int, columns: Tensor, reduction: str
) -> tuple[Tensor, Tensor]:
    y = _empty_product(x, rows)
    return y, torch.empty_like(y, dtype=torch.int64)


def _as_matrix(x: Tensor) -> Tensor:
    return x.unsqueeze(1) if x.ndim == 1 else x


def _widened(x: Tensor) -> Tensor:
    return x.to(torch.promote_types(x.dtype, torch.float32))


def _save_product(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    token, values, x, ctx.transposed, rows_or_offsets = inputs
    ctx.shape, ctx.columns, ctx.is_complex = list(values.shape), x.shape[0], values.is_complex()
    # Each gradient needs only the other factor.
    factors = values if x.requires_grad else None, x if values.requires_grad else None
    ctx.save_for_backward(token, *factors, rows_or_offsets if isinstance(rows_or_offsets, Tensor) else None)


def _product_gradients(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    """Serves the mean too, which is the sum with each row divided by its length."""
    token, values, x, offsets = ctx.saved_tensors
    if offsets is not None:
        lengths = offsets.diff().clamp(min=1).reshape(-1, *[1] * (gradient.ndim - 1))
        gradient = (_widened(gradient) / lengths).to(gradient.dtype)
    for_values = for_x = None
    if x is not None:
        left, right = (x.conj(), gradient) if ctx.transposed else (gradient, x.conj())
        for_values = sample(token, _as_matrix(left), _as_matrix(right).T, ctx.shape)
        for_values = for_values if ctx.is_complex else for_values.real
    if values is not None:
        for_x = product(token, values.conj(), gradient, not ctx.transposed, ctx.columns)
    return None, for_values, for_x, None, None


def _save_sample(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    ctx.save_for_backward(*inputs[:3])


def _sample_gradients(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    token, left, right = ctx.saved_tensors
    for_left = for_right = None
    if ctx.needs_input_grad[1]:
        for_left = product(token, gradient, _as_matrix(right).T.conj(), False, left.shape[0]).reshape_as(left)
    if ctx.needs_input_grad[2]:
        columns = _as_matrix(right).shape[1]
        for_right = product(token, gradient, _as_matrix(left).conj(), True, columns).T.reshape_as(right)
    return None, for_left, for_right, None


def _save_extreme(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]) -> None:
    _, values, x, _, _, columns, _ = inputs
    ctx.save_for_backward(values, x, columns, output[1])


def _extreme_gradients(ctx: Any, gradient: Tensor, _: Tensor) -> tuple[Tensor | None, ...]:
    """Each element's gradient goes to its winning term alone."""
    values, x, columns, positions = ctx.saved_tensors
    if values.shape[0] == 0:
        return None, torch.zeros_like(values), torch.zeros_like(x), None, None, None, None
    places = positions.clamp(min=0)
    sources = columns[places].long()

    def spread(like: Tensor, targets: Tensor, factor: Tensor) -> Tensor:
        terms = torch.where(positions >= 0, _widened(gradient) * factor, 0).reshape_as(targets)
        return terms.new_zeros(like.shape).scatter_add(0, targets, terms).to(like.dtype)

    for_values = spread(values, places.flatten(), x.gather(0, sources)) if ctx.needs_input_grad[1] else None
    for_x = spread(x, sources, values[places]) if ctx.needs_input_grad[2] else None
    return None, for_values, for_x, None, None, None, None


product.register_autograd(_product_gradients, setup_context=_save_product)
mean.register_autograd(_product_gradients, setup_context=_save_product)
sample.register_autograd(_sample_gradients, setup_context=_save_sample)
extreme.register_autograd(_extreme_gradients, setup_context=_save_extreme)


def _autocast(x: Tensor) -> Tensor:
    """As for torch.matmul."""
    if x.is_floating_point() and x.dtype != torch.float64 and torch.is_autocast_enabled(x.device.type):
        return x.to(torch.get_autocast_dtype(x.device.type))
    return x


class Operators:
    """The Products of a pattern of tensors."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self.token = _token_for(pattern)

    def __reduce__(self) -> tuple[Any, ...]:
        return Operators, (self.pattern,)

    def product(self, values: Tensor, transposed: bool, x: Tensor) -> Tensor:
        y: Tensor = product(
            self.token, _autocast(values), _autocast(x), transposed, self.pattern.shape_of(transposed)[0]
        )
        return y

    def reduce(self, values: Tensor, transposed: bool, x: Tensor, reduction: str) -> Tensor:
        operands = self.token, _autocast(values), _autocast(x), transposed
        y: Tensor
        if reduction == "mean":
            y = mean(*operands, self.pattern.first)
        else:
            y, _ = extreme(*operands, self.pattern.shape_of(transposed)[0], self.pattern.second, reduction)
        return y

    def sample(self, left: Tensor, right: Tensor) -> Tensor:
        values: Tensor = sample(self.token, _autocast(left), _autocast(right), list(self.pattern.values_shape))
        return values
