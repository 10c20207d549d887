"""Times ordinary PyTorch and CuPy expressions on cuSPARSE and with the drop-in preloaded, and prints a table."""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import cupy
import cupyx.scipy.sparse
import cupyx.scipy.sparse.linalg
import torch

Cases = dict[str, Callable[[], object]]
Results = dict[str, dict[str, float]]


def seconds(step: Callable[[], object]) -> float:
    """The median of five batches of about 10 ms, after three calls to warm up."""

    def batch(calls: int) -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            step()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / calls

    batch(3)
    calls = int(0.01 / batch(1)) + 1
    return statistics.median(batch(calls) for _ in range(5))


def magnitude(result: Any) -> float:
    """The sum of the magnitudes of a result's values, to show that both libraries did the same work."""
    if isinstance(result, torch.Tensor):
        values = result if result.layout == torch.strided else result.values()
        return float(values.detach().double().abs().sum())
    return float(abs(result.data if cupyx.scipy.sparse.issparse(result) else result).sum())


def communities(nodes: int, degree: int) -> torch.Tensor:
    """A graph in COO, with nine edges in ten inside groups of 256 nodes."""
    torch.manual_seed(1)
    rows = torch.arange(nodes, device="cuda").repeat_interleave(degree)
    inside = torch.rand(rows.shape, device="cuda") < 0.9
    near = rows // 256 * 256 + torch.randint_like(rows, 256)
    columns = torch.where(inside, near, torch.randint_like(rows, nodes))
    weights = torch.full(rows.shape, 1 / degree, device="cuda")
    return torch.sparse_coo_tensor(torch.stack([rows, columns]), weights, (nodes, nodes)).coalesce()


def training_step(graph: torch.Tensor) -> Callable[[], torch.Tensor]:
    """Two graph convolutions, of 128 to 128 to 32 features."""
    features = torch.randn(graph.shape[0], 128, device="cuda")
    labels = torch.randint(32, graph.shape[:1], device="cuda")
    layers = torch.nn.ModuleList([torch.nn.Linear(128, 128), torch.nn.Linear(128, 32)]).cuda()
    optimizer = torch.optim.SGD(layers.parameters(), lr=0.1)

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        hidden = torch.relu(graph @ layers[0](features))
        loss = torch.nn.functional.cross_entropy(graph @ layers[1](hidden), labels)
        loss.backward()
        optimizer.step()
        return loss

    return step


def attention(length: int, heads: int) -> Callable[[], torch.Tensor]:
    """The scores of each query with the 64 keys around it, with 64 features to a head."""
    band = torch.ones(length, length, device="cuda").triu(-32).tril(31).to_sparse_csr()
    arrays = (band.crow_indices(), band.col_indices(), band.values())
    mask = torch.sparse_csr_tensor(*(array.repeat(heads, 1) for array in arrays), (heads, length, length))
    queries, keys = torch.randn(2, heads, length, 64, device="cuda")
    return lambda: torch.sparse.sampled_addmm(mask, queries, keys.mT, beta=0)


def torch_cases(nodes: int) -> Cases:
    coo = communities(nodes, 16)
    a = coo.to_sparse_csr()
    halves = a.to(torch.float16)
    other = communities(nodes, 4).to_sparse_csr()
    features = torch.randn(nodes, 64, device="cuda")
    half_features = features.half()
    x = torch.randn(nodes, device="cuda")
    cases: Cases = {
        "A @ x": lambda: a @ x,
        "A @ X": lambda: a @ features,
        "A @ X in f16": lambda: halves @ half_features,
        "A @ X in COO": lambda: torch.sparse.mm(coo, features),
        "A.t() @ X": lambda: a.t() @ features,
        "X.T @ A": lambda: features.T @ a,
        "A + B": lambda: a + other,
        "B @ B": lambda: other @ other,
        "sampled_addmm": lambda: torch.sparse.sampled_addmm(a, features, features.T),
        "attention over 32 heads": attention(min(nodes // 8, 4096), 32),
        "a training step": training_step(a),
    }
    return {f"PyTorch, {nodes:,} nodes: {name}": step for name, step in cases.items()}


def laplacian(side: int) -> cupyx.scipy.sparse.csr_matrix:
    """The seven-point stencil on a cube."""
    nodes = cupy.arange(side**3)
    diagonals, offsets = [cupy.full(side**3, 6.0)], [0]
    for step in 1, side, side * side:
        edges = cupy.where(nodes[:-step] // step % side < side - 1, -1.0, 0.0)
        diagonals += [edges, edges]
        offsets += [-step, step]
    return cupyx.scipy.sparse.diags(diagonals, offsets, format="csr")


def cupy_cases(side: int) -> Cases:
    a = laplacian(side)
    coo = a.tocoo()
    lower = cupyx.scipy.sparse.tril(a, format="csr")
    complex_a = a.astype(cupy.complex128)
    x = cupy.ones(a.shape[0])
    complex_x = x.astype(cupy.complex128)
    block = cupy.ones((a.shape[0], 16))
    cases: Cases = {
        "A @ x": lambda: a @ x,
        "A @ x in complex": lambda: complex_a @ complex_x,
        "A @ x in COO": lambda: coo @ x,
        "A.T @ x": lambda: a.T @ x,
        "A @ X": lambda: a @ block,
        "A.T @ X": lambda: a.T @ block,
        "A + B": lambda: a + lower,
        "A @ A": lambda: a @ a,
        "tocsc": a.tocsc,
        "tocoo": a.tocoo,
        "spsolve_triangular": lambda: cupyx.scipy.sparse.linalg.spsolve_triangular(lower, x),
        "CG, up to 100 iterations": lambda: cupyx.scipy.sparse.linalg.cg(a, x, maxiter=100)[0],
    }
    return {f"CuPy, {side}³ grid: {name}": step for name, step in cases.items()}


def measure() -> Results:
    cases = torch_cases(1 << 11) | torch_cases(1 << 18) | cupy_cases(8) | cupy_cases(128)
    return {name: {"magnitude": magnitude(step()), "seconds": seconds(step)} for name, step in cases.items()}


def run_with(preload: str) -> Results:
    output = subprocess.check_output([sys.executable, __file__], env={**os.environ, "LD_PRELOAD": preload})
    results: Results = json.loads(output)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drop_in", nargs="?", help="its libcusparse.so.12; without it, print this process's times")
    parser.add_argument("--rounds", type=int, default=4, help="processes for each library, whose median counts")
    arguments = parser.parse_args()
    if arguments.drop_in is None:
        print(json.dumps(measure()))
        return
    rounds = [(run_with(""), run_with(os.path.abspath(arguments.drop_in))) for _ in range(arguments.rounds)]
    print("| Case | cuSPARSE, ms | Drop-in, ms | Speed-up |\n|---|---:|---:|---:|")
    for name in rounds[0][0]:
        theirs, ours = (statistics.median(pair[side][name]["seconds"] for pair in rounds) for side in range(2))
        agree = all(math.isclose(*(side[name]["magnitude"] for side in pair), rel_tol=1e-3) for pair in rounds)
        speed_up = f"{theirs / ours:.2f}" if agree else "the results differ"
        print(f"| {name} | {theirs * 1e3:.3f} | {ours * 1e3:.3f} | {speed_up} |")


if __name__ == "__main__":
    main()
