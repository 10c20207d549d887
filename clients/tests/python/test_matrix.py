import copy
import gc
import pickle
import weakref

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import libsparse
from libsparse import Matrix

formats = pytest.mark.parametrize("format", ["csr", "csc", "coo"])


@formats
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
def test_products_of_random_shapes(framework, random, format, dtype):
    for rows, cols, width in [(0, 3, 2), (3, 0, 2), (4, 5, 0), (1, 1, 1), *random.generator.integers(1, 70, (3, 3))]:
        source = random.sparse(rows, cols, format, dtype)
        a = Matrix(framework.matrix(source))
        for matrix, dense in (a, source.toarray()), (a.T, source.toarray().T):
            assert matrix.shape == dense.shape
            for columns in (), (width,):
                x, y = (random.dense(size, *columns, dtype=dtype) for size in reversed(dense.shape))
                assert_array_equal(framework.numpy(matrix @ framework.array(x)), dense @ x, strict=True)
                assert_array_equal(framework.numpy(framework.array(y.T) @ matrix), y.T @ dense)
                assert_array_equal(framework.numpy(matrix.rmatvec(framework.array(y))), dense.conj().T @ y)


@pytest.mark.parametrize(
    "view",
    [
        lambda x: x[:9, :5],
        lambda x: x.T[:9, :5],
        lambda x: x[:18:2, ::3],
        lambda x: x[:9, 3],
        lambda x: x[:9, 3:4],
        lambda x: x[3, 1:10],
        lambda x: x[:9].conj(),
    ],
)
def test_views_of_dense_arrays(framework, random, view):
    source, x = random.sparse(7, 9, dtype=np.complex64), random.dense(20, 20, dtype=np.complex64)
    y = Matrix(framework.matrix(source)) @ view(framework.array(x))
    assert_array_equal(framework.numpy(y), source @ view(x))


def test_reversed_and_broadcast_arrays(arrays, random):
    source, x = random.sparse(7, 9), random.dense(9, 4)
    a = Matrix(arrays.matrix(source))
    assert_array_equal(arrays.numpy(a @ arrays.array(x)[::-1]), source @ x[::-1])
    repeated = arrays.module.broadcast_to(arrays.array(x[0]), x.shape)
    assert_array_equal(arrays.numpy(a @ repeated), source @ np.broadcast_to(x[0], x.shape))


@pytest.mark.parametrize(("dtype", "result"), [(np.float16, np.float16), (np.int8, np.int32)])
def test_narrow_types(framework, random, dtype, result):
    source, x = random.sparse(7, 9), random.dense(9, 4)
    arrays = source.indptr.astype(np.int64), source.indices, source.data.astype(dtype)
    y = Matrix.csr(*map(framework.array, arrays), source.shape) @ framework.array(x.astype(dtype))
    assert_array_equal(framework.numpy(y), (source @ x).astype(result), strict=True)


def test_arrays_that_are_known_only_by_dlpack(arrays, random):
    class Foreign:
        def __init__(self, array):
            array = arrays.array(array)
            self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    source, x = random.sparse(7, 9, "coo"), random.dense(9)
    a = Matrix.coo(Foreign(source.row), Foreign(source.col), Foreign(source.data), source.shape)
    assert_array_equal(arrays.numpy(a @ Foreign(x)), source @ x)


@formats
@pytest.mark.parametrize("constant", [False, True])
def test_changed_values(framework, random, format, constant):
    source, x = random.sparse(40, 30, format), random.dense(40, 3)
    a = Matrix(framework.matrix(source), constant=constant).T
    other = a.with_values(a.values * 5)
    for factor in 1, 2, 4:
        assert_array_equal(framework.numpy(a @ framework.array(x)), factor * source.T @ x)
        assert_array_equal(framework.numpy(a @ framework.array(x[:, 0])), factor * source.T @ x[:, 0])
        assert_array_equal(framework.numpy(other @ framework.array(x)), 5 * source.T @ x)
        a.values[:] *= 2
        if constant:
            a.update_values()


def test_arrays_are_shared_and_live_as_long_as_the_matrix(arrays, random):
    source = arrays.matrix(random.sparse(7, 9))
    expected, values = arrays.numpy(source).sum(axis=1), weakref.ref(source.data)
    a = Matrix(source, constant=True)
    assert a.values is source.data
    del source
    gc.collect()
    assert_array_equal(arrays.numpy(a @ arrays.array(np.ones(9))), expected)
    del a
    assert values() is None


def test_the_source_may_sort_itself_later(arrays):
    source = arrays.matrix(scipy.sparse.csr_matrix(([1.0, 2.0, 4.0, 8.0], [2, 0, 2, 1], [0, 3, 4]), shape=(2, 3)))
    a, x = Matrix(source).T, arrays.array([1.0, 10.0])
    assert_array_equal(arrays.numpy(a @ x), [2, 80, 5])
    source.sum_duplicates()
    assert_array_equal(arrays.numpy(a @ x), [2, 80, 5])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda a: pickle.loads(pickle.dumps(a))])
def test_a_copy_is_independent(framework, random, duplicate):
    source, x = random.sparse(7, 9), random.dense(7)
    a = Matrix(framework.matrix(source)).T
    a @ framework.array(x)
    b = duplicate(a)
    a.values[:] = 0
    del a
    assert_array_equal(framework.numpy(b @ framework.array(x)), source.T @ x)


@formats
def test_sparse_results(framework, random, format):
    left, right = random.sparse(12, 17, format), random.sparse(17, 12)
    a, b = Matrix(framework.matrix(left)), Matrix(framework.matrix(right))
    for result, expected in (a + b.T, left + right.T), (a.T - b, left.T - right), (a @ b, left @ right), (a.T, left.T):
        assert_array_equal(framework.numpy(result.export()), expected.toarray())


@formats
def test_sddmm(framework, random, format):
    source, left, right = random.sparse(12, 17, format), random.dense(12, 5), random.dense(5, 17)
    a, expected = Matrix(framework.matrix(source)), (left @ right) * (source.toarray() != 0)
    left, right = framework.array(left), framework.array(right)
    assert_array_equal(framework.numpy(a.sddmm(left, right).export()), expected)
    assert_array_equal(framework.numpy(a.T.sddmm(right.T, left.T).export()), expected.T)


@pytest.mark.parametrize("reduce", ["sum", "mean", "max", "min"])
def test_reductions(framework, random, reduce):
    source, x = random.sparse(12, 17), random.dense(17, 5)
    terms = [row.data[:, None] * x[row.indices] for row in source]
    expected = [getattr(row, reduce)(axis=0) if len(row) else np.zeros(5) for row in terms]
    for a in Matrix(framework.matrix(source)), Matrix(framework.matrix(source.T)).T:
        np.testing.assert_allclose(framework.numpy(a.spmm(framework.array(x), reduce)), expected, rtol=1e-15)


def test_the_2_4_product(framework, random):
    dense, x, bias = (random.dense(*shape, dtype=np.float16) for shape in [(9, 16), (16, 5), (9,)])
    pruned = libsparse.prune24(framework.array(dense))
    kept = framework.numpy(pruned)
    assert_array_equal(
        abs(kept).reshape(9, 4, 4).sum(axis=2), np.sort(abs(dense).reshape(9, 4, 4))[..., 2:].sum(axis=2)
    )
    a = libsparse.Structured(pruned)
    assert_array_equal(framework.numpy(a @ framework.array(x)), kept @ x)
    assert_array_equal(framework.numpy(a.linear(framework.array(x.T), framework.array(bias))), x.T @ kept.T + bias)
    with pytest.raises(libsparse.Error, match="sparse_compress24"):
        libsparse.Structured(framework.array(dense))


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (np.ones(3), "x has 3 elements, op.A. has 9 columns"),
        (np.ones((3, 2)), "sparse_spmm_plan: .*3"),
        (np.ones(9, np.float32), "f64.*f32"),
        (np.ones(9, bool), "type is none of"),
        (np.ones((9, 2, 2)), "3 dimensions"),
        (np.ones(()), "0 dimensions"),
    ],
)
def test_wrong_operands(framework, random, x, message):
    with pytest.raises(libsparse.Error, match=message):
        Matrix(framework.matrix(random.sparse(7, 9))) @ framework.array(x)


@pytest.mark.parametrize(
    ("offsets", "columns", "values", "message"),
    [
        ([0, 1], [0, 1], [1.0, 1.0], "offsets has 2 elements, not 3"),
        ([0, 1, 2], [0, 1], [1.0], "values has 1 elements, not 2"),
        ([0, 1, 2], [0, 2], [1.0, 1.0], "sparse_spmv_plan"),
        ([0, 1, 3], [0, 1], [1.0, 1.0], "sparse_spmv_plan"),
        ([0, 1, 2], [[0, 1]], [1.0, 1.0], "one dimension"),
    ],
)
def test_wrong_arrays(framework, offsets, columns, values, message):
    arrays = (framework.array(np.array(array)) for array in (offsets, columns, values))
    with pytest.raises(libsparse.Error, match=message):
        Matrix.csr(*arrays, (2, 2)) @ framework.array(np.ones(2))


def test_other_mistakes(arrays, tensors, random):
    source = random.sparse(7, 9)
    a = Matrix(arrays.matrix(source))
    with pytest.raises(TypeError, match="not a lil_matrix"):
        Matrix(source.tolil())
    with pytest.raises(TypeError, match="not a list"):
        a @ [1.0] * 9
    with pytest.raises(libsparse.Error, match="different frameworks"):
        a + Matrix(tensors.matrix(source))
    with pytest.raises(libsparse.Error, match="sparse_spgeam_plan"):
        a + a.T
    with pytest.raises(libsparse.Error, match="'median'"):
        a.spmm(arrays.array(np.ones((9, 2))), "median")
    with pytest.raises(libsparse.Error, match="CSR"):
        a.T.spmm(arrays.array(np.ones((7, 2))), "max")
