from pathlib import Path

import pytest
from consumer import Consumer, require


@pytest.fixture
def user(tmp_path: Path) -> Consumer:
    require("cmake", "ninja")
    return Consumer(tmp_path)


@pytest.fixture(scope="session")
def installed(build_once) -> Path:
    """A prefix that was moved after Clef was installed there, from a checkout that is gone."""
    require("cmake", "ninja")
    name = "moved prefix"
    return build_once("installed", lambda home: Consumer(home).install_clef().rename(home / name)) / name


@pytest.fixture
def user_of_package(user: Consumer, installed: Path) -> Consumer:
    user.environment["CMAKE_PREFIX_PATH"] = str(installed)
    return user


@pytest.fixture(scope="session")
def wheel(build_once) -> Path:
    """A virtual environment with clefgen from a wheel, of a checkout that is gone."""
    return build_once("wheel", lambda home: Consumer(home).install_wheel()) / "venv"


@pytest.fixture
def user_of_wheel(user: Consumer, wheel: Path) -> Consumer:
    user.use_programs_in(wheel / "bin")
    user.environment.pop("PYTHONPATH", None)
    return user
