"""clefgen, installed by pip from a git URL, runs from any folder. This tests the last commit, not the working tree."""

import os
import subprocess
import sys
import venv

import pytest
from checkout import ROOT, files_in


def test_installed_from_git(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    clone, tools, elsewhere = tmp_path / "clone", tmp_path / "venv" / "bin", tmp_path / "elsewhere"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    venv.create(tools.parent, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", tools / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", f"git+{clone.as_uri()}"], check=True)
    expected = files_in(clone / "generated")
    clone.rename(tmp_path / "moved")

    elsewhere.mkdir()
    environment = {"PATH": os.defpath, "HOME": str(tmp_path)}
    done = subprocess.run([tools / "clefgen", "generate"], cwd=elsewhere, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert str(tools.parent).encode() in done.stderr
    assert files_in(elsewhere / "generated") == expected
