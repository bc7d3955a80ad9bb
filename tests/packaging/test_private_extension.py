"""The manual's route for a private extension: from a wheel, outside a checkout, to a call on the fake driver."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from consumer import ROOT, documented

sys.path.append(str(ROOT / "tests/generator"))
from private_extension import with_private_extension

FAKE_DRIVER = ROOT / "tests/fake_driver"


def block(language, index=0):
    return documented("Private extensions", language, index, "generator.md")


def build_fake_driver(user):
    """From the vendor's model, so that it has the vendor's function."""
    dependencies = user.shell("echo '#include <CL/cl_icd.h>' | c++ -xc++ -M -")
    icd_header = re.search(r"\S+/cl_icd\.h", dependencies)[0]
    user.run(sys.executable, FAKE_DRIVER / "write_entries.py", "generated/api.json", "entries.cpp", icd_header)
    user.write("driver.cpp", "".join(f'#include "{path}"\n' for path in sorted(FAKE_DRIVER.glob("*.cpp"))))
    flags = ["-std=c++20", "-shared", "-fPIC", "-fvisibility=hidden", "-Igenerated", f"-I{ROOT / 'include'}"]
    user.run("c++", *flags, "driver.cpp", "entries.cpp", "-o", "fake.so")
    return user.folder / "fake.so"


@pytest.mark.slow
def test_a_private_extension(user_of_wheel, installed, registry):
    user = user_of_wheel
    user.write("cl.xml", with_private_extension(registry))
    advice = user.refusal("bash", "-ec", block("sh"))
    assert 'add to overlay/queries.toml under [queries."<document>"]: CL_DEVICE_TEMPERATURE_ACME' in advice
    user.write("overlay/queries.toml", block("toml"))
    user.shell(block("sh"))

    (user.folder / "cl.xml").unlink()
    shutil.rmtree(user.folder / "overlay")
    user.environment["CPATH"] = str(ROOT / "tests")
    user.write("main.cpp", block("cpp") + Path(__file__).with_name("private_extension.cpp.in").read_text())
    audit = user.shell(block("sh", 1))
    assert re.search(r"cl_acme_power .*main\.cpp:", audit)
    assert "not in the registry" not in audit

    user.environment["CLEF_OPENCL_LIBRARY"] = str(build_fake_driver(user))
    expected = "CL_POWER_MODE_FULL_ACME\n90 degrees: mode 0x70002\n"
    assert user.run("./app") == expected

    user.project(documented("find_package", "cmake"), documented("A library of your own", "cmake"))
    user.configure(f"-DCMAKE_PREFIX_PATH={installed}")
    user.build()
    assert user.run("build/app") == expected

    # Clef's own library would not know the query's name.
    user.write("name.cpp", "#include <clef/to_string.hpp>\nint main() { (void)to_string(clef::DeviceInfo::name); }")
    with_stock_library = ["-DCLEF_COMPILED", f"-I{installed}/include", "name.cpp", installed / "lib/libclef.a"]
    assert "clef::detail::generated_" in user.refusal("c++", "-std=c++20", "-Igenerated", *with_stock_library)
