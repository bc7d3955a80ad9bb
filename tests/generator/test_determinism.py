"""The same registry gives the same files, quickly, however it was saved."""

import os
import re
import resource
import subprocess
import sys

import pytest
from checkout import ROOT, files_in, run


def children_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def test_a_full_run_ignores_the_hash_seed_and_takes_under_three_seconds(registry, pinned_files, tmp_path):
    seconds = []
    for seed in ("1", "2"):
        start = children_cpu_seconds()
        command = [sys.executable, "-m", "clefgen", "generate", "--registry", registry, "--out", tmp_path / seed]
        subprocess.run(command, cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
        seconds.append(children_cpu_seconds() - start)
        assert files_in(tmp_path / seed) == pinned_files
    assert min(seconds) < 3


@pytest.mark.parametrize(
    "resave",
    [
        pytest.param(lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"), id="BOM and CRLF"),
        pytest.param(lambda data: re.sub(rb">\s+<", b"><", data), id="no indentation"),
        pytest.param(lambda data: re.sub(rb">\s*<", b">\n\t<", data), id="an element a line"),
    ],
)
def test_a_resaved_registry_gives_the_same_files(registry, pinned_files, tmp_path, resave):
    (tmp_path / "cl.xml").write_bytes(resave(registry.read_bytes()))
    outcome = run(ROOT, "generate", "--registry", tmp_path / "cl.xml", "--out", tmp_path / "out")
    assert "not byte for byte the pinned registry" in outcome.err
    assert files_in(tmp_path / "out") == pinned_files


def test_a_resaved_overlay_gives_the_same_files(small):
    expected = small.generate()
    small.overlay.write_bytes(b"\xef\xbb\xbf# A comment\n" + small.overlay.read_bytes().replace(b"\n", b"\r\n"))
    assert small.generate() == expected
