import shutil

import pytest
from compiler import Compiler


@pytest.fixture(params=["g++", "clang++"])
def compiler(request: pytest.FixtureRequest) -> Compiler:
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    return Compiler(request.param)
