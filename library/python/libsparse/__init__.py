"""Sparse linear algebra on GPUs, for PyTorch and CuPy. Importing this imports neither."""

from ._drop_in import enable
from ._matrix import Matrix, Preconditioner
from ._native import Error, target
from ._structured import Structured, prune24

__all__ = ["Error", "Matrix", "Preconditioner", "Structured", "enable", "prune24", "target"]
