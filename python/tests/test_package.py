import importlib.metadata
import inspect
import re
import subprocess
import sys

import pytest
from conftest import ROOT

import pgnkit

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("number", range(6))
def test_the_manuals_examples_run(number, monkeypatch):
    assert len(EXAMPLES) == 6
    monkeypatch.chdir(ROOT)
    exec(EXAMPLES[number], {})  # noqa: S102


def test_the_stubs_match_the_native_part(tmp_path):
    stubtest = [
        sys.executable,
        "-m",
        "mypy.stubtest",
        "--mypy-config-file",
        ROOT / "python/pyproject.toml",
    ]
    run = subprocess.run([*stubtest, "pgnkit._native"], cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout.decode()


def test_all_that_is_public_has_a_docstring():
    things = [getattr(pgnkit, name) for name in pgnkit.__all__]
    for kind in (pgnkit.Game, pgnkit.Move, pgnkit.Position, pgnkit.Table, pgnkit.Stream):
        things += [member for name, member in vars(kind).items() if not name.startswith("_")]
    assert [thing for thing in things if not inspect.getdoc(thing)] == []


def test_the_wheel_is_for_every_python_and_has_the_notices():
    wheel = importlib.metadata.distribution("pgnkit")
    assert "cp310-abi3" in wheel.read_text("WHEEL")
    [notices] = [file for file in wheel.files if file.name == "THIRD-PARTY-NOTICES.txt"]
    assert "\npyo3 (" in notices.read_text(encoding="utf-8")
