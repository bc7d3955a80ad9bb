"""One binary uses command buffers on two real platforms in one process, whose revisions differ."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from compiler import Compiler

PREFIXES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clef/drivers"
INTEL = PREFIXES / "intel/etc/OpenCL/vendors/intel-ocl-cpu.icd"
POCLS = {"pocl": Path("/etc/OpenCL/vendors/pocl.icd"), "pocl7": PREFIXES / "pocl7/etc/OpenCL/vendors/pocl.icd"}


@pytest.fixture(scope="module")
def program(library, tmp_path_factory: pytest.TempPathFactory) -> Path:
    if not (shutil.which("g++") and INTEL.exists()):
        pytest.skip("g++ or Intel's runtime is not installed")
    binary = tmp_path_factory.mktemp("two_platforms") / "program"
    return Compiler("g++").link("tests/build/two_platforms.cpp", binary, library=library())


@pytest.mark.parametrize("order", [("Portable", "Intel"), ("Intel", "Portable")], ids=["pocl-first", "intel-first"])
@pytest.mark.parametrize("pocl", POCLS)
def test_each_platform_runs_its_own_command_buffer(program: Path, tmp_path: Path, pocl: str, order: tuple[str, str]):
    if not POCLS[pocl].exists():
        pytest.skip(f"{pocl} is not installed")
    for icd in (POCLS[pocl], INTEL):
        shutil.copy(icd, tmp_path)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("CLEF_", "OCL_ICD_"))}
    environment |= {"OCL_ICD_VENDORS": f"{tmp_path}/", "LD_PRELOAD": str(PREFIXES / "intel/lib/libstdc++.so.6")}

    run = subprocess.run([program, *order], env=environment, capture_output=True, text=True, timeout=120, check=False)

    assert run.returncode == 0, run.stderr
    revisions, results = zip(*(line.split(": ") for line in run.stdout.splitlines()), strict=True)
    assert results == ("5 7",) * 4
    assert revisions[order.index("Portable")].startswith("0.9.")
    assert revisions[order.index("Intel")].startswith("1.")
