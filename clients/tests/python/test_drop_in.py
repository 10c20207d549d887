import shutil
import subprocess
import sys

import pytest

import libsparse
from libsparse import _drop_in

pytestmark = pytest.mark.skipif(libsparse.target == "hip", reason="these call cuSPARSE")

# Fails, so that the drop-in's log has a line.
CALL = "import ctypes; ctypes.CDLL('libcusparse.so.12').cusparseGetVersion(None, None)"


@pytest.fixture
def python(monkeypatch):
    monkeypatch.setenv("SPARSE_LOG", "1")
    return lambda *arguments: subprocess.run([sys.executable, *arguments], text=True, capture_output=True, check=False)


def test_enable_makes_it_answer_and_may_be_repeated(python):
    result = python("-c", f"import libsparse; libsparse.enable(); libsparse.enable(); {CALL}")
    assert result.returncode == 0
    assert "cusparseGetVersion" in result.stderr


def test_enable_says_when_it_is_too_late(python, tmp_path):
    other = shutil.copy(_drop_in.path(), tmp_path)
    assert "too late" in python("-c", f"import libsparse, ctypes; ctypes.CDLL({other!r}); libsparse.enable()").stderr


def test_a_script_gets_it_with_its_arguments(python, tmp_path):
    script = tmp_path / "a script.py"
    script.write_text(f"{CALL}\nimport libsparse, sys\nlibsparse.enable()\nprint(__name__, sys.argv[1:])\nsys.exit(3)")
    result = python("-m", "libsparse", script, "one two", "--help")
    assert (result.returncode, result.stdout) == (3, "__main__ ['one two', '--help']\n")
    assert "cusparseGetVersion" in result.stderr


def test_a_host_build_is_kept_from_a_gpu(monkeypatch, tmp_path):
    monkeypatch.setattr(_drop_in, "target", "host")
    monkeypatch.setattr(_drop_in, "NVIDIA_DRIVER", tmp_path)
    with pytest.raises(libsparse.Error, match="built for host"):
        libsparse.enable()


def test_importing_the_package_imports_no_framework(python):
    assert (
        python("-c", "import libsparse, sys; print({'numpy', 'torch', 'cupy'} & set(sys.modules))").stdout == "set()\n"
    )
