from pathlib import Path

import pytest
from consumer import Consumer, require


@pytest.fixture
def user(tmp_path: Path) -> Consumer:
    require("cmake", "ninja")
    return Consumer(tmp_path)


@pytest.fixture(scope="session")
def installed(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A prefix that was moved after Clef was installed there, from a checkout that is gone."""
    require("cmake", "ninja")
    home = tmp_path_factory.mktemp("installed")
    return Consumer(home).install_clef().rename(home / "moved prefix")


@pytest.fixture
def user_of_package(user: Consumer, installed: Path) -> Consumer:
    user.environment["CMAKE_PREFIX_PATH"] = str(installed)
    return user


@pytest.fixture(scope="session")
def wheel(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A virtual environment with clefgen from a wheel, of a checkout that is gone."""
    return Consumer(tmp_path_factory.mktemp("wheel")).install_wheel()


@pytest.fixture
def user_of_wheel(user: Consumer, wheel: Path) -> Consumer:
    user.use_programs_in(wheel / "bin")
    user.environment.pop("PYTHONPATH", None)
    return user
