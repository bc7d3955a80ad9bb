"""Gives the names of a program their spelling in C++."""

import re

from clefgen import naming

# What the generated header itself uses, and the macros of Qt, the C library, <windows.h> and Xlib that a kernel's
# author might well choose as names.
_TAKEN = """
Arguments KernelSet Kernels Source clef clef_device_struct detail std
emit foreach forever signals slots
BIG_ENDIAN BUFSIZ BYTE_ORDER DOMAIN EDOM EINVAL EIO ENOMEM EOVERFLOW ERANGE EXIT_FAILURE EXIT_SUCCESS LITTLE_ENDIAN
MAX_INPUT OVERFLOW PATH_MAX RAND_MAX SIZE_MAX UNDERFLOW
ABSOLUTE CONST DELETE DIFFERENCE ERROR FALSE FAR IGNORE IN INFINITE NEAR NO_ERROR OPAQUE OPTIONAL OUT RELATIVE
TRANSPARENT TRUE VOID ALTERNATE CALLBACK MAX_PATH PLANES PURE THIS WINDING
CurrentTime GrayScale Nonconvex TrueColor Unsorted
""".split()  # noqa: SIM905


class Scope:
    """The names of one namespace or class. One that is reserved, or is there already, gains an underscore."""

    def __init__(self, *taken: str) -> None:
        self._taken = {*_TAKEN, *taken}

    def add(self, c_name: str) -> str:
        name = naming.escape(c_name.replace("$", "_"))
        if re.match("cl_|CL_", name):
            name += "_"
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name
