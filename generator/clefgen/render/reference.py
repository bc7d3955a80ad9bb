"""The model, arranged and worded for the reference pages."""

import re
from collections import defaultdict
from dataclasses import dataclass

from clefgen import model
from clefgen.render.index import Index, Member

# The registry knows nothing of the handwritten classes. tests/docs compiles what these two tables say.

# What the getters of a family are called on. A family that is not here is asked through its generated view.
_RECEIVERS = {
    "PlatformInfo": "platform",
    "DeviceInfo": "device",
    "ContextInfo": "context",
    "CommandQueueInfo": "queue",
    "MemInfo": "memory",
    "ImageInfo": "image",
    "SamplerInfo": "sampler",
    "PipeInfo": "pipe",
    "ProgramInfo": "program",
    "ProgramBuildInfo": "program.build_info(device)",
    "KernelInfo": "kernel",
    "KernelArgInfo": "kernel.arg_info(index)",
    "KernelWorkGroupInfo": "kernel.work_group_info(device)",
    "KernelSubGroupInfo": "kernel.sub_group_info(device)",
    "EventInfo": "event",
    "ProfilingInfo": "event.profiling()",
    "CommandBufferInfoKhr": "command_buffer",
    "MutableCommandInfoKhr": "mutable_launch",
    "SemaphoreInfoKhr": "semaphore",
    "MemInfoIntel": "usm.info()",
    "GlTextureInfo": "gl.texture_info(image)",
    "IcdlInfo": "clef::loader_info().value()",
}

# The header under clef/ext that serves an extension, then its classes.
_CLASSES = {
    "cl_ext_buffer_device_address": ("device_address", "DeviceAddress"),
    "cl_intel_dx9_media_sharing": ("dx9", "Dx9SharingIntel"),
    "cl_intel_unified_shared_memory": ("usm", "Usm", "UsmSlice", "UsmAllocator"),
    "cl_intel_va_api_media_sharing": ("va_api", "VaApiSharing"),
    "cl_khr_command_buffer": ("command_buffer", "CommandBuffer"),
    "cl_khr_command_buffer_mutable_dispatch": ("command_buffer", "MutableLaunch"),
    "cl_khr_d3d10_sharing": ("d3d10", "D3d10Sharing"),
    "cl_khr_d3d11_sharing": ("d3d11", "D3d11Sharing"),
    "cl_khr_dx9_media_sharing": ("dx9", "Dx9Sharing"),
    "cl_khr_egl_event": ("egl", "EglSharing"),
    "cl_khr_egl_image": ("egl", "EglSharing"),
    "cl_khr_external_memory": ("external_memory", "ExternalMemory"),
    "cl_khr_external_semaphore": ("semaphore", "Semaphore"),
    "cl_khr_external_semaphore_sync_fd": ("semaphore", "Semaphore"),
    "cl_khr_gl_event": ("gl", "GlSharing"),
    "cl_khr_gl_sharing": ("gl", "GlSharing"),
    "cl_khr_semaphore": ("semaphore", "Semaphore"),
}


@dataclass(frozen=True)
class QueryRow:
    c_name: str
    getter: str
    type: str
    origins: str


@dataclass(frozen=True)
class Family:
    name: str
    command: str
    notes: list[str]
    rows: list[QueryRow]


@dataclass(frozen=True)
class NameRow:
    kind: str
    c_name: str
    cpp: str


@dataclass(frozen=True)
class Section:
    name: str
    facts: dict[str, str]
    rows: list[NameRow]


def _code(*names: str) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _getter(info: model.Info, member: Member) -> str:
    takes_input = isinstance(member.token, model.Query) and member.token.input
    return f"{_RECEIVERS.get(info.cpp, 'view')}.{member.name}({'input' if takes_input else ''})"


class Reference:
    def __init__(self, api: model.Api, index: Index) -> None:
        self._api, self._index = api, index

    def families(self) -> list[Family]:
        """The core's first."""
        core = self._index.families()
        ordered = [*core, *sorted((i for i in self._index.infos.values() if i not in core), key=lambda i: i.cpp)]
        return [
            Family(info.cpp, info.command, self._notes(info), self._query_rows(info))
            for info in ordered
            if self._index.members(info.cpp)
        ]

    def extensions(self) -> list[Section]:
        rows = self._names_by_origin()
        return [Section(name, self._facts(name, known), rows[name]) for name, known in self._api.extensions.items()]

    def _origin(self, name: str, page: str = "") -> str:
        if name in self._api.versions:
            return f"OpenCL {self._api.versions[name]}"
        return f"[{name}]({page}#{name.lower()})" if name in self._api.extensions else name

    def _notes(self, info: model.Info) -> list[str]:
        if info.cpp in _RECEIVERS or not info.view:
            return []
        extensions = (self._api.extensions.get(origin) for origin in self._api.symbols[info.command].origins)
        tables = [f"const api::{known.table.cpp}& table" for known in extensions if known and known.table]
        parameters = ", ".join([*tables[:1], *(f"{held.type} {held.name}" for held in info.view.held)])
        return [f"`view` is made with `{info.view.cpp}({parameters})`."]

    def _query_rows(self, info: model.Info) -> list[QueryRow]:
        rows = []
        for member in self._index.members(info.cpp):
            query = member.token
            assert isinstance(query, model.Query)
            origins = ", ".join(self._origin(name, "extensions.md") for name in query.origins)
            remarks = [origins or "none named", query.deprecated_in and f"deprecated in {query.deprecated_in}"]
            cpp_type = _code(query.type) + (f", for a `{query.input}`" if query.input else "")
            rows.append(QueryRow(member.c_name, _getter(info, member), cpp_type, "; ".join(filter(None, remarks))))
        return sorted(rows, key=lambda row: row.c_name)

    def _facts(self, name: str, extension: model.Extension) -> dict[str, str]:
        status = [
            extension.experimental and "experimental",
            extension.promoted_to and f"promoted to {self._origin(extension.promoted_to)}",
            extension.obsoleted_by and f"obsoleted by {self._origin(extension.obsoleted_by)}",
        ]
        depends = re.sub(r"\w+", lambda word: self._origin(word[0]), extension.depends)
        facts = {
            "Revision": "none stated" if extension.revision == "0.0.0" else extension.revision,
            "Status": ", ".join(part for part in status if part),
            "Needs": depends.replace("+", " and ").replace(",", ", or "),
        }
        if extension.table:
            facts["Table"] = f"`api::{extension.table.cpp}` in `<{extension.table.header}>`"
        if name in _CLASSES:
            header, *classes = _CLASSES[name]
            facts["Classes" if classes[1:] else "Class"] = f"{_code(*classes)} in `<clef/ext/{header}.hpp>`"
        return {label: text for label, text in facts.items() if text}

    def _names_by_origin(self) -> dict[str, list[NameRow]]:
        getters = defaultdict(list)
        for info in self._index.infos.values():
            for member in self._index.members(info.cpp):
                getters[member.c_name].append(_getter(info, member))

        rows = defaultdict(list)
        for c_name, declared in self._api.types.items():
            if isinstance(declared, model.NamedType):
                for origin in declared.origins:
                    rows[origin].append(NameRow("type", c_name, _code(declared.cpp)))
        for c_name, symbol in self._api.bound():
            names = [name.removeprefix("clef::") for name in symbol.cpp]
            spelt = _code(*getters[c_name] or names) if isinstance(symbol, model.Query) else _code(*names)
            for origin in symbol.origins:
                rows[origin].append(NameRow(type(symbol).__name__.lower(), c_name, spelt))
        for listed in rows.values():
            listed.sort(key=lambda row: (row.kind, row.c_name))
        return rows
