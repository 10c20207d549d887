"""End-to-end times of PyTorch and CuPy on cuSPARSE, and with the drop-in preloaded.

Usage: python3 clients/bench/clients.py build/cuda/lib/compat/libcusparse.so.12
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import cupy
import cupyx.scipy.sparse
import cupyx.scipy.sparse.linalg
import torch


def seconds(step: Callable[[], object], calls: int) -> float:
    """The median of five batches, after one to warm up."""
    batches = []
    for _ in range(6):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            step()
        torch.cuda.synchronize()
        batches.append((time.perf_counter() - start) / calls)
    return statistics.median(batches[1:])


def training_step(nodes: int, degree: int) -> Callable[[], None]:
    """Two graph convolutions, of 128 to 128 to 32 features, on communities of 256 nodes."""
    torch.manual_seed(1)
    rows = torch.arange(nodes, device="cuda").repeat_interleave(degree)
    inside = torch.rand(rows.shape, device="cuda") < 0.9
    near = rows // 256 * 256 + torch.randint_like(rows, 256)
    columns = torch.where(inside, near, torch.randint_like(rows, nodes))
    weights = torch.full(rows.shape, 1 / degree, device="cuda")
    graph = torch.sparse_coo_tensor(torch.stack([rows, columns]), weights, (nodes, nodes)).coalesce().to_sparse_csr()
    features = torch.randn(nodes, 128, device="cuda")
    labels = torch.randint(32, (nodes,), device="cuda")
    layers = torch.nn.ModuleList([torch.nn.Linear(128, 128), torch.nn.Linear(128, 32)]).cuda()
    optimizer = torch.optim.SGD(layers.parameters(), lr=0.1)

    def step() -> None:
        optimizer.zero_grad()
        hidden = torch.relu(graph @ layers[0](features))
        torch.nn.functional.cross_entropy(graph @ layers[1](hidden), labels).backward()
        optimizer.step()

    return step


def laplacian(side: int) -> cupyx.scipy.sparse.csr_matrix:
    """Seven diagonals, as on a cube."""
    offsets = [-side * side, -side, -1, 0, 1, side, side * side]
    diagonals = [cupy.full(side**3 - abs(offset), 6.0 if offset == 0 else -1.0) for offset in offsets]
    return cupyx.scipy.sparse.diags(diagonals, offsets, format="csr")


def measure() -> dict[str, float]:
    a = laplacian(128)
    b = cupy.ones(a.shape[0])
    small = laplacian(8)
    x = cupy.ones(small.shape[0])
    return {
        "PyTorch: a training step, 262,144 nodes with 16 edges each": seconds(training_step(1 << 18, 16), 5),
        "CuPy: 100 iterations of CG on 128³": seconds(lambda: cupyx.scipy.sparse.linalg.cg(a, b, maxiter=100), 1),
        "CuPy: A @ A on 128³": seconds(lambda: a @ a, 2),
        "CuPy: A @ x on 8³, which is the host's time": seconds(lambda: small @ x, 200),
    }


def run_with(preload: str) -> dict[str, float]:
    output = subprocess.check_output([sys.executable, __file__], env={**os.environ, "LD_PRELOAD": preload})
    times: dict[str, float] = json.loads(output)
    return times


def main() -> None:
    if len(sys.argv) == 1:
        print(json.dumps(measure()))
        return
    theirs, ours = run_with(""), run_with(os.path.abspath(sys.argv[1]))
    print("| Case | cuSPARSE, ms | Drop-in, ms | Speed-up |\n|---|---:|---:|---:|")
    for name, time_taken in theirs.items():
        print(f"| {name} | {time_taken * 1e3:.3f} | {ours[name] * 1e3:.3f} | {time_taken / ours[name]:.2f} |")


if __name__ == "__main__":
    main()
