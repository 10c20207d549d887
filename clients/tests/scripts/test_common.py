"""How the scripts choose a target and its architectures, on stand-ins for the vendors' tools."""

import os
import subprocess
from pathlib import Path

import pytest

COMMON = Path(__file__).parents[3] / "scripts" / "common.sh"


@pytest.mark.parametrize(
    ("agents", "target", "architectures"),
    [
        ("gfx000 gfx942 gfx942", "hip", ["gfx942"]),
        ("gfx000 gfx942 gfx1100", "hip", ["gfx1100;gfx942"]),
        ("gfx000", "host", []),
    ],
)
def test_builds_for_the_amd_cards_that_are_here(tmp_path, agents, target, architectures):
    tools = {"rocm_agent_enumerator": f"printf '%s\\n' {agents}", "nvidia-smi": "exit 1", "cmake": 'echo "$@"'}
    for name, body in tools.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    words = subprocess.run(
        ["bash", "-c", 'set -euo pipefail; source "$1"; choose_target; build_target all', "bash", COMMON],
        env={"PATH": f"{tmp_path}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
        check=True,
    ).stderr.split()
    assert words[words.index("--preset") + 1] == target
    assert [word.split("=")[1] for word in words if word.startswith("-DCMAKE_HIP_ARCHITECTURES")] == architectures
