"""Every C++ name is made here, from a C name, its type and their vendors alone, so a new registry renames nothing."""

import re
from collections.abc import Collection, Iterable

_KEYWORDS = """
alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class co_await
co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do
double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace
new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires return
short signed sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef
typeid typename union unsigned using virtual void volatile wchar_t while xor xor_eq
"""
# From the C library, the compilers, <X11/Xlib.h> and <windows.h>.
_MACROS = """
assert cdecl complex errno far hyper i386 interface linux major max min minor near offsetof pascal restrict small
stderr stdin stdout sun typeof unix Above Always Below Bool Complex Convex CreateEvent CreateSemaphore
DeviceCapabilities EOF False GetObject MemoryBarrier NULL None Status Success True
"""
_UNUSABLE = frozenset((_KEYWORDS + _MACROS).split())
# What a parameter would hide: a constant, or what the body of a generated function declares or calls.
_LOCALS = ("blocking", "created", "find_entry", "function", "status")
# What a view's constructor and members are called.
_VIEW_NAMES = ("function", "table")

_COMMAND_WORD = re.compile(r"IDs|GLsync|D3D\d+|DX\d+|\dD|[A-Z][a-z]+|[A-Z]+?(?=[A-Z][a-z]|\d|_|$)|[a-z]+|\d+")


def escape(name: str) -> str:
    return f"{name}_" if name in _UNUSABLE else name


def is_usable(name: str) -> bool:
    """Names that start with an underscore or hold two in a row belong to the compiler; cl_ and CL_ to Khronos."""
    is_plain = re.fullmatch(r"(?!cl_|CL_)[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*_?", name)
    return bool(is_plain) and name not in _UNUSABLE


def _words(c_name: str) -> list[str]:
    return c_name.lower().removeprefix("cl_").split("_")


def _snake(c_name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", c_name).lower().removeprefix("cl_")


def vendors_of(extensions: Iterable[str]) -> set[str]:
    """The vendor of cl_acme_power is acme. KHR and EXT belong to no vendor, and may stand in anyone's names."""
    return {"khr", "ext", *(_words(extension)[0] for extension in extensions)}


def type_name(c_name: str) -> str:
    """cl_mem_flags is MemFlags; cl_khr_command_buffer is KhrCommandBuffer."""
    return escape("".join(word.capitalize() for word in _snake(c_name).split("_")))


def key_type_name(c_name: str) -> str:
    return f"{type_name(c_name)}Key"


def getters_name(info: str) -> str:
    return f"{type_name(info)}Getters"


def view_name(info: str) -> str:
    return f"{type_name(info)}View"


def constant_name(c_name: str) -> str:
    return escape("_".join(_words(c_name)))


def member_name(c_name: str, c_type: str, vendors: Collection[str], prefix: str | None = None) -> str:
    """Drops what the type already says: `prefix` or else the leading words it shares, and a shared vendor suffix."""
    words, type_words = _words(c_name), _words(c_type)
    if len(words) > 1 and words[-1] == type_words[-1] and words[-1] in vendors:
        words.pop()
    if prefix is not None and c_name.startswith(prefix):
        dropped = prefix.count("_") - 1
    else:
        unmatched = iter(type_words)
        dropped = next((index for index, word in enumerate(words) if word not in unmatched), len(words))
    dropped = min(dropped, len(words) - 1)
    while dropped > 0 and (words[dropped][0].isdigit() or words[dropped] in vendors):
        dropped -= 1
    return escape("_".join(words[dropped:]))


def _command_words(c_name: str, vendors: Collection[str]) -> list[str]:
    stem = c_name.removeprefix("cl")
    # A vendor's suffix is one word, even if capitals precede it (WithILKHR) or it has small letters (PoCL).
    endings = (stem[-len(vendor) :] for vendor in vendors if vendor and stem.lower().endswith(vendor))
    suffix = max((ending for ending in endings if ending[0].isupper()), key=len, default="")
    words: list[str] = _COMMAND_WORD.findall(stem.removesuffix(suffix))
    return [*words, suffix] if suffix else words


def function_name(c_name: str, vendors: Collection[str]) -> str:
    """clEnqueueNDRangeKernel is enqueue_nd_range_kernel."""
    return escape("_".join(_command_words(c_name, vendors)).lower())


def entry_name(c_name: str) -> str:
    """The name of a command's entry in the dispatch table."""
    return escape(c_name.removeprefix("cl"))


def variable_name(c_name: str) -> str:
    name = _snake(c_name)
    # Neither a digit nor the name of a C type may come first.
    return f"the_{name}" if name[0].isdigit() or name.startswith("cl_") else escape(name)


def parameter_name(c_name: str) -> str:
    name = variable_name(c_name)
    return f"{name}_" if name in _LOCALS else name


def held_name(c_name: str) -> str:
    """The name of an argument that a view keeps."""
    name = variable_name(c_name)
    return f"the_{name}" if name in _VIEW_NAMES else name


def header_name(extension: str) -> str:
    return f"clef/api/{_snake(extension)}.hpp"
