"""The overlay's types agree with the sizes of real drivers' answers."""

import csv
import re

import pytest

# On the 64-bit machines that the table was measured on.
SIZES = {
    **dict.fromkeys(["char", "unsigned char", "cl_uchar", "cl_char", "void"], 1),
    **dict.fromkeys(["cl_int", "cl_uint", "cl_float", "cl_bool", "cl_version", "cl_version_khr"], 4),
    **dict.fromkeys(["cl_long", "cl_ulong", "size_t", "std::size_t", "std::intptr_t"], 8),
}
# Where a driver departs from the specification: the query, the driver and the size of its answer.
DEVIATIONS = {
    ("CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", "nvidia", 4),
    ("CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", "pocl", 4),
    ("CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", "nvidia", 14),
    ("CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE", "nvidia", 4),
    ("CL_QUEUE_DEVICE_DEFAULT", "nvidia", 4),
}


def size_of(name, api):
    if name in SIZES or name.endswith("*"):
        return SIZES.get(name, 8)
    declared = api["types"].get(name) or next(t for t in api["types"].values() if t.get("cpp") == name)
    if declared["kind"] == "handle":
        return 8
    if declared["kind"] == "struct":
        # None of the structs that a query returns has padding.
        return sum(field_size(field["type"], api) for field in declared["fields"])
    return field_size(declared.get("underlying") or declared["target"], api)


def field_size(cpp, api):
    if text := re.fullmatch(r"FixedString<(\d+)>", cpp):
        return int(text[1])
    return 4 if cpp in ("Version", "Boolean") else size_of(cpp, api)


def fits(size, returns, api):
    element, length = re.fullmatch(r"(.*?)(?:\[(\w*)\])?", returns).groups()
    if length == "" or element == "void":
        return size % size_of(element, api) == 0
    count = api["symbols"][length]["value"] if length in api["symbols"] else int(length or 1)
    return size == count * size_of(element, api)


def test_every_measured_size_fits_its_type(registries, api):
    table = registries.parent / "drivers" / "query-sizes.tsv"
    if not table.is_file():
        pytest.skip(f"no measured sizes at {table}")
    answers = [
        (row["query"], driver.partition("-")[0], int(size))
        for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t")
        for driver, cell in row.items()
        if driver != "query"
        for size in re.findall(r"(?<![-\w])\d+", cell)
    ]
    assert len(answers) > 1000
    misfits = {answer for answer in answers if not fits(answer[2], api["symbols"][answer[0]]["returns"], api)}
    assert misfits == DEVIATIONS
