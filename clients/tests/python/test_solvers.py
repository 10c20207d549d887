import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_allclose

import libsparse
from libsparse import Matrix


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("unit", [False, True])
def test_triangular_solves(framework, random, format, lower, unit):
    source = (random.sparse(20, 20) / 8 + 3 * scipy.sparse.eye(20)).asformat(format)
    a = Matrix(framework.matrix(source))
    for matrix, dense in (a, source.toarray()), (a.T, source.toarray().T):
        triangle = np.tril(dense) if lower else np.triu(dense)
        if unit:
            np.fill_diagonal(triangle, 1)
        for b in random.dense(20), random.dense(20, 3):
            x = matrix.solve_triangular(framework.array(b), lower=lower, unit_diagonal=unit)
            assert_allclose(triangle @ framework.numpy(x), b, atol=1e-12)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("method", ["ilu0", "ic0"])
def test_the_factors_of_a_tridiagonal_matrix_are_exact(framework, random, method, transposed):
    source = scipy.sparse.diags([1 + 1j, 5, 1 - 1j if method == "ic0" else 2j], [-1, 0, 1], (15, 15), format="csr")
    a, dense, b = Matrix(framework.matrix(source)), source.toarray(), random.dense(15, dtype=np.complex128)
    inverse = getattr(a.T if transposed else a, method)()
    assert_allclose(framework.numpy(a.export()), dense)
    dense = dense.T if transposed else dense
    assert_allclose(dense @ framework.numpy(inverse @ framework.array(b)), b, atol=1e-12)
    assert_allclose(dense.conj().T @ framework.numpy(inverse.rmatvec(framework.array(b))), b, atol=1e-12)


@pytest.mark.parametrize(
    ("method", "corner", "cause"), [("ilu0", 4, "zero"), ("ic0", 1, "negative"), ("ic0", 0, "missing")]
)
def test_a_breakdown_is_raised(framework, method, corner, cause):
    a = Matrix(framework.matrix(scipy.sparse.csr_matrix([[1.0, 2.0], [2.0, corner]])))
    with pytest.raises(libsparse.Error, match=f"row 1 is {cause}"):
        getattr(a, method)()


@pytest.mark.parametrize(("solver", "method"), [("cg", "ic0"), ("cgs", "ilu0")])
def test_the_frameworks_solvers(arrays, random, solver, method):
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (12, 12))
    source, b = scipy.sparse.kronsum(line, line, "csr"), random.dense(144)
    a, plain, preconditioned = Matrix(arrays.matrix(source)), [], []
    for inverse, steps in (None, plain), (getattr(a, method)(), preconditioned):
        x, status = getattr(arrays.linalg, solver)(a, arrays.array(b), M=inverse, callback=steps.append)
        assert status == 0
        assert_allclose(source @ arrays.numpy(x), b, atol=1e-3)
    assert len(preconditioned) < len(plain)
