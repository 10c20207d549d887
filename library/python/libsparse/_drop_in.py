"""Switching on the library that answers a framework's calls of cuSPARSE or hipSPARSE."""

import ctypes
import os
from pathlib import Path

from ._native import Error, target

NVIDIA_DRIVER = Path("/dev/nvidiactl")


def path() -> Path:
    """The drop-in's file, whose name is its soname."""
    found = next((Path(__file__).parent / "lib" / "compat").glob("*.so.*"), None)
    if found is None:
        raise Error("this build of libsparse has no drop-in, since cuSPARSE's header was not found")
    if target == "host" and NVIDIA_DRIVER.exists():
        raise Error("libsparse was built for host, so its drop-in cannot take the arrays of this machine's GPU")
    return found


def is_loaded(name: str) -> bool:
    try:
        ctypes.CDLL(name, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def enable() -> None:
    """Has the drop-in answer this process's calls of cuSPARSE or hipSPARSE. Call it before importing a framework."""
    drop_in = path()
    if is_loaded(drop_in.name) and not is_loaded(str(drop_in)):
        raise Error(
            f"it is too late to enable libsparse, since another {drop_in.name} is loaded: call libsparse.enable() "
            "before importing PyTorch, CuPy or JAX, or start the program with python -m libsparse"
        )
    ctypes.CDLL(str(drop_in), os.RTLD_GLOBAL)
