import importlib

import numpy as np
import pytest
import scipy.sparse
import torch

import libsparse

IS_HOST = libsparse.target == "host"


class Arrays:
    """Moves NumPy's arrays and SciPy's matrices to SciPy or CuPy, and back."""

    def __init__(self):
        self.module = np if IS_HOST else pytest.importorskip("cupy")
        self.sparse = scipy.sparse if IS_HOST else importlib.import_module("cupyx.scipy.sparse")
        self.linalg = importlib.import_module(self.sparse.__name__ + ".linalg")

    def array(self, array):
        return self.module.array(array)

    def matrix(self, matrix):
        if matrix.format == "bsr" and not IS_HOST:
            pytest.skip("CuPy has no BSR")
        return getattr(self.sparse, matrix.format + "_matrix")(matrix.copy())

    def numpy(self, array):
        array = array.toarray() if self.sparse.issparse(array) else array
        return array if IS_HOST else array.get()


class Tensors:
    """The same for PyTorch."""

    device = "cpu" if IS_HOST else "cuda"

    def array(self, array):
        return torch.tensor(array, device=self.device)

    def matrix(self, matrix):
        if matrix.format == "coo":
            indices = self.array(np.stack([matrix.row, matrix.col]))
            return torch.sparse_coo_tensor(indices, self.array(matrix.data), matrix.shape, check_invariants=True)
        matrix = matrix.sorted_indices()
        arrays = map(self.array, (matrix.indptr, matrix.indices, matrix.data))
        layout = getattr(torch, "sparse_" + matrix.format)
        return torch.sparse_compressed_tensor(*arrays, matrix.shape, layout=layout, check_invariants=True)

    def numpy(self, array):
        return array.detach().to_dense().resolve_conj().cpu().numpy()


@pytest.fixture
def arrays():
    return Arrays()


@pytest.fixture
def tensors():
    return Tensors()


@pytest.fixture(params=["arrays", "tensors"])
def framework(request):
    return request.getfixturevalue(request.param)


class Random:
    """Small whole numbers, whose sums are exact in any order."""

    def __init__(self):
        self.generator = np.random.default_rng(1)

    def dense(self, *shape, dtype=np.float64):
        real, imaginary = self.generator.integers(-4, 5, (2, *shape))
        return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)

    def sparse(self, rows, cols, format="csr", dtype=np.float64):
        dense = self.dense(rows, cols, dtype=dtype) * (self.generator.random((rows, cols)) < 0.3)
        dense[1:2] = 0
        return scipy.sparse.coo_matrix(dense).asformat(format)


@pytest.fixture
def random():
    torch.manual_seed(1)
    return Random()
