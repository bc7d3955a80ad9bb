"""api.json accounts for the whole pinned registry."""

import re
from xml.etree import ElementTree

import pytest
from checkout import ROOT, files_in

LIMIT = r"CL_(CHAR_BIT|[SU]?(CHAR|SHRT|INT|LONG)_(MIN|MAX)|(FLT|DBL|HALF)_(DIG|MANT_DIG|M(AX|IN)\w*|RADIX|EPSILON))"
ALLOWED_EXCLUSIONS = {
    "C limit macro": LIMIT,
    "C maths macro": r"CL_(M_\w+|HUGE_VALF?|INFINITY|MAXFLOAT|NAN)",
    "reserved value": r"CL_\w+_RESERVED\w+",
    "a hook between the loader and a driver": r"clIcd\w+",
    "a hook between the loader and a layer": r"cl\w+Layer\w*",
    "used only between the loader and a layer": r"CL_LAYER_\w+",
}


@pytest.fixture(scope="module")
def xml(registry):
    """Read with another parser than clefgen's."""
    return ElementTree.parse(registry).getroot()


def test_every_enumerant_command_and_extension_is_there(xml, api):
    enumerants = {node.get("name") for node in xml.findall("enums/enum")}
    commands = {node.text for node in xml.findall("commands/command/proto/name")}
    extensions = {node.get("name") for node in xml.findall("extensions/extension")}
    assert (len(enumerants), len(commands), len(extensions)) == (1333, 252, 146)
    assert api["symbols"].keys() == enumerants | commands
    assert api["extensions"].keys() == extensions
    assert list(api["versions"].values()) == ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"]


def test_plain_values_are_the_registrys(xml, api):
    stated = {}
    for node in xml.findall("enums/enum"):
        if node.get("bitpos"):
            stated[node.get("name")] = 1 << int(node.get("bitpos"))
        elif re.fullmatch(r"-?\d+|0x[0-9a-fA-F]+", node.get("value")):
            stated[node.get("name")] = int(node.get("value"), 0)
    bound = {name: api["symbols"][name]["value"] for name in stated if api["symbols"][name]["kind"] != "excluded"}
    assert len(bound) > 1100
    assert bound.items() <= stated.items()


def test_each_symbol_is_bound_or_excluded_for_an_allowed_reason(api):
    for name, symbol in api["symbols"].items():
        if symbol["kind"] == "excluded":
            assert re.fullmatch(ALLOWED_EXCLUSIONS[symbol["reason"]], name), name
        else:
            assert symbol["cpp"][0].startswith("clef::"), name


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("CL_DEVICE_NAME", {"kind": "query", "cpp": ["clef::DeviceInfo::name"], "returns": "char[]"}),
        (
            "CL_MEM_READ_ONLY",
            {"kind": "enumerator", "cpp": ["clef::MemFlags::read_only", "clef::SvmMemFlags::read_only"]},
        ),
        ("CL_UUID_SIZE", {"kind": "constant", "cpp": ["clef::uuid_size"]}),
        ("clFinish", {"kind": "command", "cpp": ["clef::api::finish"]}),
        ("CL_MEM_RESERVED0_ARM", {"kind": "excluded"}),
        ("CL_MEM_SIZE", {"cpp": ["clef::MemInfo::size_bytes"]}),
        ("CL_DEVICE_PARENT_DEVICE", {"type": "std::optional<Device>"}),
        ("CL_PROGRAM_IL", {"type": "std::vector<std::byte>"}),
        ("CL_PROGRAM_BINARIES", {"sizes": "clef::ProgramInfo::binary_sizes"}),
        ("CL_CONTEXT_D3D10_DEVICE_KHR", {"kind": "property"}),
        ("CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR", {"kind": "constant"}),
        ("CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", {"kind": "query"}),
    ],
)
def test_sample_entries(api, name, entry):
    assert {key: api["symbols"][name].get(key) for key in entry} == entry


def test_every_query_has_a_getter(api):
    headers = b"".join(files_in(ROOT / "generated" / "clef").values()).decode()
    getters = set(re.findall(r"get<(\w+::\w+)>\(", headers))
    queries = [symbol["cpp"][0] for symbol in api["symbols"].values() if symbol["kind"] == "query"]
    assert len(queries) > 400
    assert {query.removeprefix("clef::") for query in queries} <= getters


def test_api_json_has_one_symbol_a_line(api):
    lines = (ROOT / "generated" / "api.json").read_text().splitlines()
    entries = [line.split('"')[1] for line in lines if re.fullmatch(r' +"\w+": \{"kind": .*\},?', line)]
    assert entries == [*api["types"], *api["symbols"]]
