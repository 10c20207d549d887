import copy

import numpy as np
import pytest
import scipy.sparse
import torch
from numpy.testing import assert_allclose, assert_array_equal
from torch.autograd import gradcheck

import libsparse
from libsparse import Matrix
from libsparse.torch import sddmm, spmm

blocks = pytest.mark.parametrize("block", [(1, 1), (2, 3), (4, 4)])


@blocks
@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
@pytest.mark.parametrize("constant", [False, True])
def test_products(framework, random, block, dtype, constant):
    source = random.sparse(20, 36, dtype=dtype).tobsr(block)
    a = copy.deepcopy(Matrix(framework.matrix(source), constant=constant))
    assert (a.format, a.T.format, a.nnz) == ("bsr", "bsc", source.nnz)
    for factor in 1, 2:
        for matrix, dense in (a, factor * source.toarray()), (a.T, factor * source.toarray().T):
            for columns in (), (5,):
                x = random.dense(dense.shape[1], *columns, dtype=dtype)
                assert_array_equal(framework.numpy(matrix @ framework.array(x)), dense @ x, strict=True)
        a.values[:] *= 2
        a.update_values()


@pytest.mark.parametrize("constant", [False, True])
def test_blocks_that_are_stored_by_columns(framework, random, constant):
    source, x = random.sparse(8, 9).tobsr((2, 3)), random.dense(8)
    stored = framework.array(source.data.swapaxes(1, 2).copy())
    arrays = framework.array(source.indptr), framework.array(source.indices), stored.swapaxes(1, 2)
    a = Matrix.bsr(*arrays, source.shape, constant=constant)
    for factor in 1, 2:
        assert_array_equal(framework.numpy(a.T @ framework.array(x)), factor * source.T @ x)
        stored *= 2
        a.update_values()


def test_no_blocks(framework):
    a = Matrix(framework.matrix(scipy.sparse.bsr_matrix((4, 6), blocksize=(2, 3))))
    assert_array_equal(framework.numpy(a @ framework.array(np.ones(6))), np.zeros(4))


@blocks
def test_sparse_results(framework, random, block):
    left, right = random.sparse(20, 36).tobsr(block), random.sparse(36, 20)
    a, b = Matrix(framework.matrix(left)), Matrix(framework.matrix(right))
    for result, expected in [
        (a + b.T, left + right.T),
        (b - a.T, right - left.T),
        (a.T + a.T, 2 * left.T),
        (a @ a.T, left @ left.T),
        (a.T @ b.T, left.T @ right.T),
        (a.T, left.T),
    ]:
        assert_array_equal(framework.numpy(result.export()), expected.toarray())


@blocks
def test_sddmm_fills_whole_blocks(framework, random, block):
    source, left, right = random.sparse(20, 36).tobsr(block), random.dense(20, 5), random.dense(5, 36)
    source.data[:] = 1
    a, expected = Matrix(framework.matrix(source)), (left @ right) * source.toarray()
    left, right = framework.array(left), framework.array(right)
    assert_array_equal(framework.numpy(a.sddmm(left, right).export()), expected)
    assert_array_equal(framework.numpy(a.T.sddmm(right.T, left.T).export()), expected.T)


@blocks
@pytest.mark.parametrize("lower", [False, True])
def test_triangular_solves(framework, random, block, lower):
    source, b = (random.sparse(24, 24) / 8 + 3 * scipy.sparse.eye(24)).tobsr(block), random.dense(24, 3)
    a = Matrix(framework.matrix(source))
    for matrix, dense in (a, source.toarray()), (a.T, source.toarray().T):
        x = matrix.solve_triangular(framework.array(b), lower=lower)
        assert_allclose((np.tril if lower else np.triu)(dense) @ framework.numpy(x), b, atol=1e-12)


@pytest.mark.parametrize("method", ["ilu0", "ic0"])
def test_the_factors_of_a_block_tridiagonal_matrix_are_exact(framework, random, method):
    source = scipy.sparse.diags([1j, 1, 6, 1, -1j], [-2, -1, 0, 1, 2], (12, 12)).tobsr((3, 3))
    a, b = Matrix(framework.matrix(source)), random.dense(12, dtype=np.complex128)
    inverse = getattr(a, method)()
    assert_allclose(source @ framework.numpy(inverse @ framework.array(b)), b, atol=1e-12)
    assert_allclose(source @ framework.numpy(inverse.rmatvec(framework.array(b))), b, atol=1e-12)
    with pytest.raises(libsparse.Error, match="call tocsr"):
        getattr(a.T, method)()


def test_a_breakdown_names_its_block_row(framework):
    source = scipy.sparse.diags([1.0, 1.0, 1.0, -1.0]).tobsr((2, 2))
    with pytest.raises(libsparse.Error, match="block row 1 is negative"):
        Matrix(framework.matrix(source)).ic0()


@pytest.mark.parametrize("transposed", [False, True])
def test_gradients(tensors, random, transposed):
    a = Matrix(tensors.matrix(random.sparse(4, 6).tobsr((2, 3))))
    a = a.T if transposed else a
    rows, cols = a.shape
    for function, shapes in [
        (lambda values, x: spmm(a.with_values(values), x), [a.values.shape, (cols, 2)]),
        (lambda left, right: sddmm(a, left, right), [(rows, 2), (2, cols)]),
    ]:
        inputs = [torch.randn(shape, dtype=a.dtype, device=tensors.device, requires_grad=True) for shape in shapes]
        assert gradcheck(function, inputs)


def test_mistakes(framework, random):
    source, x = random.sparse(4, 6).tobsr((2, 3)), framework.array(np.ones((6, 2)))
    a = Matrix(framework.matrix(source))
    with pytest.raises(libsparse.Error, match=r"has shape \(\d, 3, 2\), not \(\d, 2, 3\)"):
        a.with_values(a.values.swapaxes(1, 2)) @ x
    with pytest.raises(libsparse.Error, match="3 dimensions, not 1"):
        Matrix.bsr(*map(framework.array, (source.indptr, source.indices, source.data.ravel())), source.shape)
    with pytest.raises(libsparse.Error, match="CSR"):
        a.spmm(x, "max")
