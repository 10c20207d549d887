import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from libsparse import Matrix, _native
from libsparse._plans import MOST_PLANS, Entry, Plans


class FakePlan:
    used_elsewhere = False


def make():
    return Entry(FakePlan(), None)


def test_each_stream_has_its_own():
    plans = Plans()
    assert plans.get(1, "key", make) is plans.get(1, "key", make) is not plans.get(2, "key", make)


def test_a_capture_takes_one_over_for_good():
    plans = Plans()
    assert plans.for_capture(2, "key") is None
    warm, other = weakref.ref(plans.get(1, "key", make)), weakref.ref(plans.get(1, "other", make))
    assert plans.for_capture(2, "key") is plans.for_capture(2, "key") is warm()
    assert warm().used_elsewhere
    assert plans.for_capture(3, "key") is None
    assert plans.get(1, "key", make) is not warm()
    for key in range(MOST_PLANS):
        plans.get(1, key, make)
    assert other() is None
    assert plans.for_capture(2, "key") is warm() is not None


def test_views_share_them(framework, random, monkeypatch):
    made, plan = [], _native.plan_spmm
    monkeypatch.setattr(_native, "plan_spmm", lambda *arguments: made.append(1) or plan(*arguments))
    a = Matrix(framework.matrix(random.sparse(9, 9)))
    for matrix in a, a.T, a.T.T, a.with_values(2 * a.values).T:
        matrix @ framework.array(random.dense(9, 4))
    assert len(made) == 2


def test_their_memory_is_the_frameworks(arrays, random, monkeypatch):
    a, x, taken = Matrix(arrays.matrix(random.sparse(50, 50))).T, arrays.array(np.ones(50)), []
    empty = arrays.module.empty

    def recording(shape, dtype):
        array = empty(shape, dtype)
        taken.append(weakref.ref(array))
        return array

    def full(shape, dtype):
        if dtype == np.uint8:
            raise MemoryError
        return empty(shape, dtype)

    monkeypatch.setattr(arrays.module, "empty", full)
    with pytest.raises(MemoryError, match="sparse_spmv_plan"):
        a @ x
    monkeypatch.setattr(arrays.module, "empty", recording)
    a @ x
    assert any(array() is not None for array in taken)
    del a
    assert all(array() is None for array in taken)


def test_threads_share_a_matrix(framework, random):
    source = random.sparse(30, 30)
    a, operands = Matrix(framework.matrix(source)).T, [random.dense(30, 1 + i % 20) for i in range(80)]
    with ThreadPoolExecutor(4) as threads:
        for x, y in zip(
            operands, threads.map(lambda x: framework.numpy(a @ framework.array(x)), operands), strict=True
        ):
            assert_array_equal(y, source.T @ x)
