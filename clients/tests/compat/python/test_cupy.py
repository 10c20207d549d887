import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg

cupy = pytest.importorskip("cupy")
sparse = pytest.importorskip("cupyx.scipy.sparse")
linalg = pytest.importorskip("cupyx.scipy.sparse.linalg")


def close(actual, expected, tolerance=1e-12):
    host = [m.toarray() if scipy.sparse.issparse(m) else m for m in (actual.get(), expected)]
    np.testing.assert_allclose(*host, atol=tolerance)


def test_arithmetic(random_csr, answered):
    a, b, x = random_csr(96, 64), random_csr(96, 64), np.linspace(-1, 1, 64 * 3).reshape(64, 3)
    on_device = sparse.csr_matrix(a)
    close(on_device @ cupy.array(x[:, 0]), a @ x[:, 0])
    close(on_device.T @ cupy.ones(96), a.T @ np.ones(96))
    close(on_device @ cupy.array(x), a @ x)
    close(on_device - sparse.csr_matrix(b), a - b)
    close(on_device @ sparse.csr_matrix(b.T.tocsr()), a @ b.T)
    answered("sparse_spmv", "sparse_spmm", "sparse_spgeam", "sparse_spgemm")


def test_conversions(random_csr, answered):
    a = random_csr(96, 64)
    on_device = sparse.csr_matrix(a)
    close(on_device.tocsc(), a)
    close(on_device.tocsc().tocsr(), a)
    close(on_device.tocoo().tocsc(), a)
    close(sparse.csc_matrix(cupy.array(a.toarray())), a)
    close(on_device.tocsc().toarray(), a)
    answered("sparse_convert")
    entries = a.tocoo()
    shuffled = [cupy.array(array[::-1]) for array in (entries.data, entries.row, entries.col)]
    close(sparse.coo_matrix((shuffled[0], tuple(shuffled[1:])), shape=a.shape).tocsr(), a)
    answered("sparse_indices_to_offsets")


def test_cg(dominant, answered):
    x, failed = linalg.cg(sparse.csr_matrix(dominant), cupy.ones(96))
    assert not failed
    close(x, scipy.sparse.linalg.spsolve(dominant, np.ones(96)), 1e-5)
    answered("sparse_spmv")


@pytest.mark.parametrize("lower", [False, True])
def test_spsolve_triangular(dominant, answered, lower):
    a = (scipy.sparse.tril if lower else scipy.sparse.triu)(dominant, format="csr")
    b = np.linspace(-1, 1, 96 * 3).reshape(96, 3)
    expected = scipy.sparse.linalg.spsolve_triangular(a, b, lower=lower)
    close(linalg.spsolve_triangular(sparse.csr_matrix(a), cupy.array(b), lower=lower), expected)
    answered("sparse_triangular_solve")
