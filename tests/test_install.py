"""Installed outside the checkout, the command works in an empty folder."""

import json
import subprocess
import sys

import pytest

from forestlab.grading.confine import landlock_version
from helpers import REPOSITORY, Notebook, lost, need

UV = [sys.executable, "-m", "uv", "--quiet"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed(tmp_path, source):
    if source == "wheel":
        subprocess.run([*UV, "build", "--wheel", "-o", tmp_path, REPOSITORY], check=True)
        package = next(tmp_path.glob("*.whl"))
    else:
        need((REPOSITORY / ".git").exists(), "this is not a git checkout")
        package = f"git+{REPOSITORY.as_uri()}"
    venv, empty = tmp_path / "venv", tmp_path / "empty"
    subprocess.run([*UV, "venv", "-p", sys.executable, venv], check=True)
    subprocess.run([*UV, "pip", "install", "--compile-bytecode", "-p", venv, package], check=True)
    empty.mkdir()
    command = venv / "bin/forestlab"
    subprocess.run(
        [command, "build", "--activity", "trees", "--section", "A1"], cwd=empty, check=True
    )
    built = (empty / "notebooks/trees-A1.ipynb").read_bytes()
    assert len(json.loads(built)["cells"]) > 50

    need(landlock_version(), "this machine has no Landlock")
    bundled = next(venv.glob("lib/*/site-packages/forestlab/bundled/solutions/trees/activity.py"))
    upload = Notebook(empty / "private/trees-A1/solution.ipynb").before(
        "q1a", f"open({str(bundled)!r})"
    )
    grade = [
        command,
        "grade",
        "private/trees-A1/autograder.zip",
        upload.save(tmp_path / "x.ipynb"),
        "--json",
    ]
    results = json.loads(subprocess.check_output(grade, cwd=empty))
    assert lost(results) == []
    assert "PermissionError" in results["output"]
