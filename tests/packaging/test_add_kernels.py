"""clef_add_kernels"""

import re
import time

import pytest
from consumer import CLEFGEN, TOOLS, Consumer, require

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


SPLIT = """add_executable(app)
add_subdirectory(kernels)
target_sources(app PRIVATE main.cpp)
target_link_libraries(app PRIVATE clef::clef)"""
SPLIT_KERNELS = """clef_add_kernels(app NAME common SOURCES point.h TEMPLATE REAL=float,double)
clef_add_kernels(app NAME sim SOURCES set.cl TEMPLATE REAL=float,double TYPES_FROM common WERROR)"""
SPLIT_MAIN = """#include "sim.hpp"
int main() {
    const clef::Context context{clef::default_device()};
    const clef::Queue queue{context, clef::default_device()};
    const clef::Buffer<common::Point<double>> points{context, 1};
    queue.launch(sim::Kernels<double>{context}.set, 1, points);
    const sim::Point<double> point = queue.read_one(points);
    __builtin_printf("%g", point.x);
}"""


def set_kernel(header: str, value: int) -> str:
    return f'#include "point.h"\n#include "{header}"\nkernel void set(global Point* p) {{ p->x = {value}; }}\n'


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_new_body_recompiles_no_host_file(user_of_package: Consumer, generator: str) -> None:
    require("make")
    user = user_of_package
    user.environment["CMAKE_GENERATOR"] = generator
    user.write("kernels/CMakeLists.txt", SPLIT_KERNELS)
    user.write("kernels/point.h", "typedef struct { REAL x; } Point;\n")
    old = user.write("kernels/old.h", "")
    user.write("kernels/set.cl", set_kernel("old.h", 1))
    user.write("main.cpp", SPLIT_MAIN)
    user.project("find_package(clef REQUIRED)", SPLIT)
    user.configure(CLEFGEN)
    assert "main.cpp" in user.build()

    old.rename(old.with_name("new.h"))
    edit(user, "kernels/set.cl", set_kernel("new.h", 2))
    assert "main.cpp" not in user.build()
    assert user.output_on_driver("build/app") == "2"
    assert not re.search("Typing|Building|Linking", user.build())

    edit(user, "kernels/new.h", "void unused(int x) { x == 1; }")
    assert "new.h:1:24: error: equality comparison result unused" in user.refusal("cmake", "--build", "build")


def test_clefgen_comes_from_the_path_though_the_demo_has_left_one(user: Consumer) -> None:
    user.check_out_clef()
    user.write("clef/.venv/bin/clefgen", "#!/bin/sh\necho 'no kernels extra'; exit 2\n").chmod(0o755)
    user.use_programs_in(TOOLS)
    user.write("my kernels/scale.cl", KERNEL)
    user.write("shared headers/real.h", "typedef float real_t;\n")
    user.project("add_subdirectory(clef)", ADD)
    user.configure()
    assert "Typing" in user.run(user.cmake, "--build", "build", "--target", "app.kernels.sim")


def test_a_missing_clefgen_is_named(user_of_package: Consumer) -> None:
    user = user_of_package
    user.project("find_package(clef REQUIRED)", ADD)
    refusal = user.refusal("cmake", "-B", "build", "-DCLEF_CLEFGEN=")
    assert "pipx install './clef[kernels]'" in refusal
