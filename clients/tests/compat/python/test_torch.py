import pytest

torch = pytest.importorskip("torch")
close = torch.testing.assert_close


@pytest.fixture
def random(random_csr):
    torch.manual_seed(1)
    return lambda rows, cols: torch.tensor(random_csr(rows, cols).toarray(), device="cuda")


def normal(*shape):
    return torch.randn(*shape, device="cuda", dtype=torch.float64)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.complex64, torch.float16, torch.bfloat16])
def test_csr_products(random, answered, dtype):
    a, b = random(96, 64).to(dtype), normal(64, 24).to(dtype)
    tolerance = {"atol": 0.05, "rtol": 0.05} if dtype.itemsize == 2 else {}
    for right in (b, b.T.contiguous().T):
        close(a.to_sparse_csr() @ right, a @ b, **tolerance)
    close(a.to_sparse_csr() @ b[:, 0], a @ b[:, 0], **tolerance)
    answered("sparse_spmm", "sparse_spmv")


def test_coo_products(random, answered):
    a, b = random(96, 64), normal(64, 24)
    close(torch.sparse.mm(a.to_sparse(), b), a @ b)
    answered("sparse_spmm")
    close(torch.bmm(torch.stack([a, 2 * a]).to_sparse(), torch.stack([b, b])), torch.stack([a @ b, 2 * a @ b]))
    answered("sparse_spmm")


def test_bsr_products(random, answered):
    a, b = random(96, 64), normal(64, 24)
    close(torch.addmm(a @ b, a.to_sparse_bsr(4), b), 2 * a @ b)
    close(a.to_sparse_bsr(4) @ b[:, 0], a @ b[:, 0])
    answered("sparse_spmm", "sparse_spmv")


def test_sparse_times_sparse(random, answered):
    a, b = random(96, 64), random(64, 80)
    close((a.to_sparse_csr() @ b.to_sparse_csr()).to_dense(), a @ b)
    answered("sparse_spgemm")
    close(torch.sparse.mm(a.to_sparse(), b.to_sparse()).to_dense(), a @ b)
    answered("sparse_spgemm")


def test_addition(random, answered):
    a, b = random(96, 64), random(96, 64)
    close(torch.add(a.to_sparse_csr(), b.to_sparse_csr(), alpha=2).to_dense(), a + 2 * b)
    answered("sparse_spgeam")


def test_sampled_addmm(random, answered):
    c, a, b = random(96, 64), normal(96, 16), normal(16, 64)
    close(torch.sparse.sampled_addmm(c.to_sparse_csr(), a, b, beta=0.5).to_dense(), (a @ b) * (c != 0) + 0.5 * c)
    answered("sparse_sddmm")


@pytest.mark.parametrize("columns", [1, 5])
@pytest.mark.parametrize("upper", [False, True])
def test_triangular_solve(dominant, answered, columns, upper):
    full = torch.tensor(dominant.toarray(), device="cuda")
    a, b = full.triu() if upper else full.tril(), normal(96, columns)
    for sparse in (a.to_sparse_csr(), a.to_sparse_bsr(4)):
        close(torch.triangular_solve(b, sparse, upper=upper).solution, torch.linalg.solve_triangular(a, b, upper=upper))
        answered("sparse_triangular_solve")


def test_backward(random, answered):
    a, b, weights = random(96, 64), normal(64, 24).requires_grad_(), normal(96, 24)
    sparse = a.to_sparse_csr().requires_grad_()
    product = torch.sparse.mm(sparse, b)
    answered("sparse_spmm")
    (product * weights).sum().backward()
    close(b.grad, a.T @ weights)
    close(sparse.grad.to_dense(), (weights @ b.detach().T) * (a != 0))
    answered("sparse_spmm")
