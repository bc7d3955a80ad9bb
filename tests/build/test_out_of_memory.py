"""A message may lose its details when memory runs out. Text that is a result may not."""

import subprocess
from pathlib import Path

from compiler import Compiler


def test_to_string_is_right_or_throws(library, tmp_path: Path) -> None:
    program = Compiler("g++").link("tests/build/out_of_memory.cpp", tmp_path / "program", library=library())
    *failed, last = subprocess.run([program], capture_output=True, text=True, check=True).stdout.splitlines()
    assert set(failed) == {"bad_alloc"}
    assert last == "CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU"
