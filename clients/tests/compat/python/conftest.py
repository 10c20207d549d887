"""Real clients on the drop-in. Run with it in LD_PRELOAD, and with SPARSE_LOG=1, whose trace proves who answered."""

import os

import numpy as np
import pytest
import scipy.sparse

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"


@pytest.fixture
def answered(capfd):
    """Asserts that libsparse has run each of these functions since the last such assertion."""

    def check(*functions):
        words = capfd.readouterr().err.split()
        assert [name for name in functions if name not in words] == []

    return check


@pytest.fixture
def random_csr():
    generator = np.random.default_rng(1)
    return lambda rows, cols: scipy.sparse.random(rows, cols, density=0.1, format="csr", rng=generator)


@pytest.fixture
def dominant(random_csr):
    """Symmetric and positive definite."""
    a = random_csr(96, 96)
    return (a + a.T + 40 * scipy.sparse.identity(96)).tocsr()
