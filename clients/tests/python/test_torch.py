import copy
import gc
import weakref

import numpy as np
import pytest
import torch
from torch.autograd import gradcheck, gradgradcheck
from torch.testing import assert_close

import libsparse
from libsparse import Matrix
from libsparse.torch import PrunedLinear, sddmm, spmm

REDUCTIONS = ["sum", "mean", "max", "min"]
needs_gpu = pytest.mark.skipif(libsparse.target == "host", reason="PyTorch has no streams or graphs on the CPU")


@pytest.fixture
def leaf(tensors, random):
    return lambda *shape, dtype=torch.float64: torch.randn(
        shape, dtype=dtype, device=tensors.device, requires_grad=True
    )


@pytest.fixture
def a(tensors, random):
    return Matrix(tensors.matrix(random.sparse(6, 5)))


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
@pytest.mark.parametrize("transposed", [False, True])
def test_gradients_of_products(tensors, random, leaf, format, dtype, transposed):
    a = Matrix(tensors.matrix(random.sparse(4, 3, format)))
    a = a.T if transposed else a
    rows, cols = a.shape
    for function, shapes in [
        (lambda values, x: a.with_values(values) @ x, [(a.nnz,), (cols,)]),
        (lambda values, x: a.with_values(values) @ x, [(a.nnz,), (cols, 2)]),
        (lambda left, right: sddmm(a, left, right), [(rows, 2), (2, cols)]),
    ]:
        inputs = [leaf(*shape, dtype=dtype) for shape in shapes]
        assert gradcheck(function, inputs)
        assert gradgradcheck(function, inputs, fast_mode=True)


def test_the_gradient_of_real_values_is_real(a, leaf):
    assert gradcheck(lambda values, x: a.with_values(values) @ x, [leaf(a.nnz), leaf(5, dtype=torch.complex128)])


@pytest.mark.parametrize("reduce", REDUCTIONS)
@pytest.mark.parametrize("columns", [(), (3,)])
def test_gradients_of_reductions(a, leaf, reduce, columns):
    values, x = leaf(a.nnz), leaf(5, *columns)
    for inputs in (values, x), (values.detach(), x), (values, x.detach()):
        assert gradcheck(lambda values, x: spmm(a.with_values(values), x, reduce), inputs)


@pytest.mark.parametrize("reduce", REDUCTIONS)
def test_gradients_with_no_entries(tensors, random, leaf, reduce):
    x = leaf(5, 2)
    spmm(Matrix(tensors.matrix(0 * random.sparse(2, 5)[1])), x, reduce).sum().backward()
    assert_close(x.grad, torch.zeros_like(x))


@pytest.mark.parametrize("format", ["csr", "coo"])
def test_the_gradient_reaches_a_sparse_tensor(tensors, random, leaf, format):
    source, x = tensors.matrix(random.sparse(6, 5, format)).requires_grad_(), leaf(5, 2)
    (Matrix(source) @ x).sum().backward()
    assert_close(source.grad.to_dense(), x.sum(1) * (source.to_dense() != 0))


def test_opcheck(a, leaf):
    token, offsets, columns = a._products.token, a._pattern.first, a._pattern.second
    operators = torch.ops.libsparse
    for operator, arguments in [
        (operators.product, (leaf(a.nnz), leaf(6, 3), True, 5)),
        (operators.sample, (leaf(6, 3), leaf(3, 5), [a.nnz])),
        (operators.mean, (leaf(a.nnz), leaf(5, 3), False, offsets)),
        (operators.extreme, (leaf(a.nnz), leaf(5, 3), False, 6, columns, "max")),
    ]:
        assert set(torch.library.opcheck(operator.default, (token, *arguments)).values()) == {"SUCCESS"}


def test_a_backward_pass_keeps_the_pattern_and_then_lets_go(tensors, random, leaf):
    source, x = random.sparse(6, 5), leaf(5)
    a = Matrix(tensors.matrix(source))
    loss, pattern = (a @ x).sum(), weakref.ref(a._pattern)
    del a
    gc.collect()
    loss.backward()
    assert_close(x.grad, tensors.array(source.T @ np.ones(6)))
    assert pattern() is None


def test_no_gradient_is_lost_in_silence(a, leaf):
    trained = a.with_values(leaf(a.nnz))
    for call in trained.tocsr, trained.ilu0, lambda: trained + a, lambda: a.solve_triangular(leaf(5)):
        with pytest.raises(libsparse.Error, match="has no gradient"):
            call()
    with torch.no_grad():
        assert_close((trained - trained).values, torch.zeros_like(a.values))
    with pytest.raises(libsparse.Error, match="constant"):
        Matrix.csr(a._pattern.first, a._pattern.second, trained.values, a.shape, constant=True)


@pytest.mark.parametrize("reduce", REDUCTIONS)
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_autocast(a, tensors, random, reduce, dtype):
    values, x = a.values.float().requires_grad_(), tensors.array(random.dense(5, 3, dtype=np.float32)).requires_grad_()
    results = []
    for enabled in False, True:
        with torch.autocast(tensors.device, dtype, enabled):
            y = spmm(a.with_values(values), x, reduce)
        assert y.dtype == (dtype if enabled else torch.float32)
        results.append([y.float(), *torch.autograd.grad(y.sum(), [values, x])])
    assert_close(*results, rtol=0.01, atol=0.05)


def test_one_compiled_graph_serves_two_patterns(tensors, random, leaf):
    def attend(a, x):
        weights = a.with_values(sddmm(a, x, x.T).tanh())
        return (spmm(weights, x, "mean") + spmm(weights, x, "max") + spmm(weights.T, x)).square().sum()

    compiled, x, source = torch.compile(attend, fullgraph=True), leaf(6, 3), random.sparse(6, 6)
    for pattern, stance in (source, "default"), (source.T.tocsr(), "fail_on_recompile"):
        a = Matrix(tensors.matrix(pattern))
        with torch.compiler.set_stance(stance):
            assert_close(*[(loss, torch.autograd.grad(loss, x)) for loss in (compiled(a, x), attend(a, x))])


def test_the_operator_keeps_its_order_when_compiled(tensors, random, leaf):
    a, x = Matrix(tensors.matrix(random.sparse(6, 6))), leaf(6, 6)
    dense = a.export().to_dense()
    assert_close(torch.compile(lambda: (a @ x, x @ a), backend="aot_eager")(), (dense @ x, x @ dense))


def pruned_pair(device):
    dense = torch.nn.Linear(9, 7)
    mask = torch.randperm(63).reshape(7, 9) < 20
    layer = PrunedLinear(dense, mask)
    dense.weight.data *= mask
    return layer.to(device, torch.float64), dense.to(device, torch.float64), mask.to(device)


@pytest.mark.parametrize("batch", [(), (0,), (4,), (2, 3)])
def test_a_pruned_layer_acts_as_the_dense_one(tensors, leaf, batch):
    (layer, dense, mask), x = pruned_pair(tensors.device), leaf(*batch, 9)
    assert_close(layer(x), dense(x))
    assert_close(torch.compile(layer, fullgraph=True, backend="aot_eager")(x), dense(x))
    for_x, for_weight, for_bias = torch.autograd.grad(dense(x).square().sum(), [x, *dense.parameters()])
    gradients = torch.autograd.grad(layer(x).square().sum(), [x, *layer.parameters()])
    assert_close(gradients, (for_x, for_weight[mask], for_bias))


def test_a_pruned_layer_loads_another_pattern(tensors, leaf):
    (first, first_dense, _), (second, second_dense, _) = pruned_pair(tensors.device), pruned_pair(tensors.device)
    x = leaf(4, 9)
    first(x).sum().backward()
    saved = copy.deepcopy(first)
    first.load_state_dict(second.state_dict())
    for layer, dense in (first, second_dense), (saved, first_dense):
        assert_close(*[(y, torch.autograd.grad(y.sum(), x)) for y in (layer(x), dense(x))])


@needs_gpu
@pytest.mark.parametrize("is_warm", [False, True])
def test_a_cuda_graph_reads_new_values(a, leaf, is_warm):
    x = leaf(6, 3).detach()
    if is_warm:
        a.T @ x
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = a.T @ x
    a.values.mul_(3)
    graph.replay()
    assert_close(y, a.export().to_dense().T @ x)


@needs_gpu
def test_an_operand_on_the_cpu_is_refused(a):
    with pytest.raises(libsparse.Error, match="on the CPU"):
        a @ torch.ones(5, dtype=torch.float64)
