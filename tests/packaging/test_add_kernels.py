"""clef_add_kernels"""

import time

import pytest
from consumer import CLEFGEN, Consumer, require

KERNEL = '#include "real.h"\nkernel void scale(global real_t* x) { *x *= FACTOR; }\n'
ADD = """add_library(app INTERFACE)
clef_add_kernels(app NAME sim SOURCES "my kernels/scale.cl" INCLUDE_DIRS "shared headers" DEFINES "FACTOR=1 + 1")
add_custom_target(everything ALL)
add_dependencies(everything app)"""


def edit(user: Consumer, name: str, text: str) -> None:
    time.sleep(0.05)  # A file's time moves in ticks.
    user.write(name, text)


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_the_header_follows_its_files(user_of_package: Consumer, generator: str) -> None:
    require("make")
    user = user_of_package
    user.environment["CMAKE_GENERATOR"] = generator
    user.write("my kernels/scale.cl", KERNEL)
    user.write("shared headers/real.h", "typedef float real_t;\n")
    user.project("find_package(clef REQUIRED)", ADD)
    user.configure(CLEFGEN)
    header = user.folder / "build/clef_kernels/app/sim/sim.hpp"
    assert "Typing" in user.build()
    assert "using real_t = float;" in header.read_text()
    assert "#define FACTOR 1 + 1" in header.read_text()

    written = header.stat().st_mtime_ns
    edit(user, "shared headers/real.h", "typedef float real_t;\n")
    assert "Typing" in user.build()
    assert header.stat().st_mtime_ns == written
    assert "Typing" not in user.build()

    edit(user, "shared headers/real.h", "\ntypedef flaot real_t;\n")
    assert "shared headers/real.h:2:9: error: unknown type name 'flaot'" in user.refusal("cmake", "--build", "build")
    edit(user, "shared headers/real.h", "typedef double real_t;\n")
    user.build()
    assert "using real_t = double;" in header.read_text()


def test_a_missing_clefgen_is_named(user_of_package: Consumer) -> None:
    user = user_of_package
    user.project("find_package(clef REQUIRED)", ADD)
    refusal = user.refusal("cmake", "-B", "build", "-DCLEF_CLEFGEN=")
    assert "pipx install './clef[kernels]'" in refusal
