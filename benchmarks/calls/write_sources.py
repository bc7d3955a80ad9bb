"""Usage: write_sources.py API_JSON FOLDER. Writes the idle driver's entry points, and a row for each fixed query."""

import json
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# How a user reaches each family's getters, and the C function's first arguments. The names are those of rows.hpp.
SOURCES = {
    "PlatformInfo": ("o.platform", "o.c.platform"),
    "DeviceInfo": ("o.device", "o.c.device"),
    "ContextInfo": ("o.context", "o.c.context"),
    "CommandQueueInfo": ("o.queue", "o.c.queue"),
    "MemInfo": ("o.x", "o.c.x"),
    "ImageInfo": ("o.image", "o.c.image"),
    "SamplerInfo": ("o.sampler", "o.c.sampler"),
    "PipeInfo": ("o.pipe", "o.c.pipe"),
    "ProgramInfo": ("o.program", "o.c.program"),
    "ProgramBuildInfo": ("o.program.build_info(o.device)", "o.c.program, o.c.device"),
    "KernelInfo": ("o.saxpy", "o.c.saxpy"),
    "KernelArgInfo": ("o.saxpy.arg_info(0)", "o.c.saxpy, 0U"),
    "KernelWorkGroupInfo": ("o.saxpy.work_group_info(o.device)", "o.c.saxpy, o.c.device"),
    "KernelSubGroupInfo": ("o.saxpy.sub_group_info(o.device)", "o.c.saxpy, o.c.device"),
    "EventInfo": ("o.first", "o.c.first"),
    "ProfilingInfo": ("o.first.profiling()", "o.c.first"),
}

# The driver's answers, in terms of idle_driver.hpp and the C function's parameters. Any other is zero or empty.
ANSWERS = {
    "CL_PLATFORM_VERSION": 'tag_of(platform) == Tag::old ? "OpenCL 1.1 idle" : "OpenCL 3.0 idle"',
    "CL_PLATFORM_EXTENSIONS": 'tag_of(platform) == Tag::old ? "" : "cl_khr_suggested_local_work_size"',
    "CL_PLATFORM_NUMERIC_VERSION": "tag_of(platform) == Tag::old ? CL_MAKE_VERSION(1, 1, 0) : CL_MAKE_VERSION(3, 0, 0)",
    "CL_DEVICE_NAME": '"OpenCL 3.0 on a device that does nothing"',
    "CL_DEVICE_VERSION": 'tag_of(device) == Tag::old ? "OpenCL 1.1 idle" : "OpenCL 3.0 idle"',
    "CL_DEVICE_OPENCL_C_VERSION": 'tag_of(device) == Tag::old ? "OpenCL C 1.1" : "OpenCL C 1.2"',
    "CL_DEVICE_EXTENSIONS": 'tag_of(device) == Tag::old ? "" : "cl_khr_suggested_local_work_size"',
    "CL_DEVICE_PLATFORM": "known(Known::platform, tag_of(device))",
    "CL_DEVICE_TYPE": "CL_DEVICE_TYPE_GPU",
    "CL_DEVICE_AVAILABLE": "CL_TRUE",
    "CL_DEVICE_COMPILER_AVAILABLE": "CL_TRUE",
    "CL_DEVICE_IMAGE_SUPPORT": "CL_TRUE",
    "CL_DEVICE_PIPE_SUPPORT": "CL_TRUE",
    "CL_DEVICE_MAX_COMPUTE_UNITS": "8",
    "CL_DEVICE_MAX_WORK_GROUP_SIZE": "256",
    "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS": "3",
    "CL_DEVICE_MAX_WORK_ITEM_SIZES": "std::array<size_t, 3>{256, 256, 256}",
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE": "1 << 30",
    "CL_DEVICE_MAX_ON_DEVICE_QUEUES": "1",
    "CL_DEVICE_EXECUTION_CAPABILITIES": "CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL",
    "CL_DEVICE_SVM_CAPABILITIES": "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER",
    "CL_CONTEXT_NUM_DEVICES": "1",
    "CL_CONTEXT_DEVICES": "known(Known::device)",
    "CL_MEM_TYPE": "type_of(memobj)",
    "CL_MEM_FLAGS": "CL_MEM_READ_WRITE",
    "CL_MEM_SIZE": "memory_bytes",
    "CL_IMAGE_FORMAT": "{clef::ChannelOrder::rgba, clef::ChannelType::float_}",
    "CL_IMAGE_ELEMENT_SIZE": "sizeof(cl_float4)",
    "CL_IMAGE_WIDTH": "image_side",
    "CL_IMAGE_HEIGHT": "image_side",
    "CL_PROGRAM_NUM_DEVICES": "1",
    "CL_PROGRAM_DEVICES": "known(Known::device)",
    "CL_PROGRAM_SOURCE": "source",
    "CL_PROGRAM_KERNEL_NAMES": '"saxpy;every_kind"',
    "CL_KERNEL_FUNCTION_NAME": 'is_saxpy(kernel) ? "saxpy" : "every_kind"',
    "CL_KERNEL_NUM_ARGS": "is_saxpy(kernel) ? std::size(saxpy_parameters) : std::size(every_kind_parameters)",
    "CL_KERNEL_ARG_TYPE_NAME": "parameter(kernel, arg_index).type",
    "CL_KERNEL_ARG_NAME": "parameter(kernel, arg_index).name",
    "CL_KERNEL_ARG_ADDRESS_QUALIFIER": "parameter(kernel, arg_index).address",
    "CL_KERNEL_ARG_ACCESS_QUALIFIER": "parameter(kernel, arg_index).access",
    "CL_KERNEL_ARG_TYPE_QUALIFIER": "parameter(kernel, arg_index).qualifiers",
    "CL_KERNEL_WORK_GROUP_SIZE": "256",
    "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE": "32",
    "CL_EVENT_COMMAND_QUEUE": "known(Known::queue)",
}


def is_core(api: Json, item: Json) -> bool:
    return bool(api["versions"].keys() & item.get("origins", ()))


def core_commands(api: Json) -> dict[str, Json]:
    return {name: each for name, each in api["symbols"].items() if each["kind"] == "command" and is_core(api, each)}


def core_families(api: Json) -> list[Json]:
    return [each for each in api["types"].values() if each["kind"] == "info" and is_core(api, each)]


def queries_of(api: Json, family: Json) -> list[Json]:
    """The family's queries, extensions' included, each with its C name and its enumerator."""
    return [
        {**symbol, "name": name, "enumerator": cpp}
        for name, symbol in api["symbols"].items()
        if symbol["kind"] == "query"
        for cpp in symbol["cpp"]
        if cpp.startswith(f"clef::{family['cpp']}::")
    ]


def is_fixed(query: Json) -> bool:
    return not query["returns"].endswith("[]") and query["returns"] != "void"


def stored_type(api: Json, query: Json) -> str:
    """A type of the answer's size. The installed C headers lack many of the extensions' own."""
    returns: str = query["returns"]
    described = api["types"].get(returns, {})
    if query["type"].startswith("std::array") or returns == "UINT":
        return str(query["type"])
    if returns.endswith("*") or returns == "HANDLE" or described.get("kind") == "handle":
        return "void*"
    if query["type"] == "Version":
        return "cl_version"
    # An extension's type may be an alias, which only the C++ name leads through.
    described = next((each for each in api["types"].values() if each.get("cpp") == query["type"]), described)
    return f"clef::{query['type']}" if described.get("kind") == "struct" else str(described.get("underlying", returns))


def answer(api: Json, query: Json) -> str:
    value = ANSWERS.get(query["name"], "")
    if query["returns"] == "char[]":
        text = value or '""'
        return f"idle_driver_text({text}, param_value_size, param_value, param_value_size_ret)"
    if not is_fixed(query):
        return f"reply.fixed({value})" if value else 'reply.bytes("", 0)'
    if not value and query["type"] in ("Device", "Context", "Program"):
        value = f"known(Known::{query['type'].lower()})"
    return f"reply.fixed<{stored_type(api, query)}>({value or '{}'})"


def query_body(api: Json, family: Json) -> list[str]:
    # Aliases share a value, and the one that has an answer must win.
    queries = sorted(queries_of(api, family), key=lambda query: query["name"] in ANSWERS)
    cases = {query["value"]: f"case {query['value']}: return {answer(api, query)};" for query in queries}
    core = {query["value"] for query in queries if is_core(api, query)}
    # The core's values lie close together, so a switch of their own is one jump.
    return [
        "const Reply reply{param_value_size, param_value, param_value_size_ret};",
        "switch (param_name) {",
        *(line for value, line in cases.items() if value in core),
        "} switch (param_name) {",
        *(line for value, line in cases.items() if value not in core),
        "} return CL_INVALID_VALUE;",
    ]


def plain_body(name: str, command: Json) -> list[str]:
    """Succeeds, and gives a new handle for any event or object."""
    last = command["parameters"][-1] if command["parameters"] else {"c": ""}
    body = []
    if last["c"] == "cl_event*":
        body.append(f"if ({last['name']}) *{last['name']} = new_handle<cl_event>();")
    if command["status"] == "parameter":
        body.append(f"if ({last['name']}) *{last['name']} = CL_SUCCESS;")
    if command["wire"] in ("cl_int", "void*"):
        body.append("return {};")
    elif command["wire"] != "void":
        tag = "image" if "Image" in name else "pipe" if "Pipe" in name else "plain"
        body.append(f"return new_handle<{command['wire']}>(Tag::{tag});")
    return body


def entry_points(api: Json) -> list[str]:
    families = {family["command"]: family for family in core_families(api)}
    lines = ['#include "idle_driver.hpp"', "#include <clef/structs.hpp>", "#include <array>"]
    lines += ["using namespace idle;", "template <class T> using Is = T;"]
    for name, command in core_commands(api).items():
        parameters = ", ".join(f"[[maybe_unused]] Is<{each['wire']}> {each['name']}" for each in command["parameters"])
        body = query_body(api, families[name]) if name in families else plain_body(name, command)
        lines += [f'extern "C" [[gnu::weak]] {command["wire"]} {name}({parameters}) {{', *body, "}"]
    return lines


def query_rows(api: Json) -> list[str]:
    """A row for each getter, and one for try_get with the first query of each type."""
    lines = ['#include "rows.hpp"', "void calls::query_rows(Objects& o) {"]
    tried = set()
    for family in core_families(api):
        source, handles = SOURCES[family["cpp"]]
        for query in filter(is_fixed, queries_of(api, family)):
            given = "o.local" if "input" in query else ""
            c_input = ", sizeof o.local, +o.local" if given else ", size_t{0}, nullptr"
            arguments = f"{handles}, {query['value']}U{c_input if family.get('takes_input') else ''}"
            in_c = f"[&] {{ ask<{stored_type(api, query)}>({family['command']}, {arguments}); }}"
            getter = query["enumerator"].rpartition("::")[2]
            lines.append(f'row("{query["name"]}", {in_c}, [&] {{ produce({source}.{getter}({given})); }});')
            if query["type"] not in tried:
                tried.add(query["type"])
                attempt = f"{source}.try_get<{query['enumerator']}>({given})"
                lines.append(f'row("{query["name"]}, try_get", {in_c}, [&] {{ produce({attempt}.value()); }});')
    return [*lines, "}"]


def main() -> None:
    api, folder = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2])
    (folder / "entry_points.cpp").write_text("\n".join(entry_points(api)) + "\n")
    (folder / "query_rows.cpp").write_text("\n".join(query_rows(api)) + "\n")


if __name__ == "__main__":
    main()
