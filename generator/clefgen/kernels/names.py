"""Gives the names of a program their spelling in C++."""

import re

from clefgen import naming

# What the generated header itself uses, and macros that a kernel's author has no reason to avoid.
_TAKEN = """
Arguments KernelSet Kernels Source clef detail std
emit foreach forever signals slots BUFSIZ DELETE DOMAIN EDOM EINVAL ERANGE ERROR FALSE IN OUT OVERFLOW TRUE UNDERFLOW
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
