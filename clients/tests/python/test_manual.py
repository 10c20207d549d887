import re
import runpy
from pathlib import Path

import pytest

import libsparse

ROOT = Path(__file__).parents[3]


@pytest.mark.skipif(libsparse.target != "host", reason="the samples use the CPU")
def test_the_samples_print_what_the_manual_says(capsys, tmp_path):
    samples = re.findall(r"```python\n(.*?)```\n\n```\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(samples) == 2
    for code, printed in samples:
        (tmp_path / "sample.py").write_text(code)
        runpy.run_path(str(tmp_path / "sample.py"))
        assert capsys.readouterr().out == printed


def test_the_example_learns(capsys):
    runpy.run_path(str(ROOT / "clients/examples/gcn.py"))
    assert int(capsys.readouterr().out.split("%")[0]) >= 90
