import numpy as np
import pytest

jax = pytest.importorskip("jax")
sparse = pytest.importorskip("jax.experimental.sparse")
jax.config.update("jax_bcoo_cusparse_lowering", True)


def close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=1e-4)


@pytest.mark.parametrize("kind", ["CSR", "COO", "BCSR"])
def test_products(random_csr, answered, kind):
    a = random_csr(96, 64).toarray().astype(np.float32)
    b = np.linspace(-1, 1, 64 * 8, dtype=np.float32).reshape(64, 8)
    matrix = getattr(sparse, kind).fromdense(jax.numpy.array(a))
    close(matrix @ jax.numpy.array(b[:, 0]), a @ b[:, 0])
    close(matrix @ jax.numpy.array(b), a @ b)
    answered("sparse_spmv", "sparse_spmm")


def test_tridiagonal_solve(answered):
    lower, diagonal, upper = (np.full(50, value, np.float32) for value in (1, 4, 2))
    lower[0] = upper[-1] = 0
    b = np.linspace(-1, 1, 150, dtype=np.float32).reshape(50, 3)
    a = np.diag(diagonal) + np.diag(lower[1:], -1) + np.diag(upper[:-1], 1)
    close(jax.lax.linalg.tridiagonal_solve(lower, diagonal, upper, b), np.linalg.solve(a, b))
    answered("sparse_tridiagonal")
