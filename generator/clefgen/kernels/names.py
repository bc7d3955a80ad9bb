"""Gives the names of a program their spelling in C++."""

import re

from clefgen import naming

# What the generated header itself uses, and the macros of Qt, the C library, <windows.h> and Xlib that a kernel's
# author might well choose as names. The header sets any other macro in capitals aside while it is read.
_TAKEN = """
Arguments KernelSet Kernels NotGenerated Source clef clef_device_struct clef_type_identity detail std
emit foreach forever signals slots
BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT CLOCKS_PER_SEC DOMAIN EXIT_FAILURE EXIT_SUCCESS HUGE_VAL HUGE_VALF INFINITY
LITTLE_ENDIAN L_tmpnam MAXFLOAT MAX_INPUT NAN OVERFLOW UNDERFLOW WEOF math_errhandling
E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EAFNOSUPPORT EAGAIN EALREADY EBADF EBADMSG EBUSY ECANCELED ECHILD ECONNABORTED
ECONNREFUSED ECONNRESET EDEADLK EDESTADDRREQ EDOM EEXIST EFAULT EFBIG EHOSTUNREACH EIDRM EILSEQ EINPROGRESS EINTR EINVAL
EIO EISCONN EISDIR ELOOP EMFILE EMLINK EMSGSIZE ENAMETOOLONG ENETDOWN ENETRESET ENETUNREACH ENFILE ENOBUFS ENODATA
ENODEV ENOENT ENOEXEC ENOLCK ENOLINK ENOMEM ENOMSG ENOPROTOOPT ENOSPC ENOSR ENOSTR ENOSYS ENOTCONN ENOTDIR ENOTEMPTY
ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY ENXIO EOPNOTSUPP EOVERFLOW EOWNERDEAD EPERM EPIPE EPROTO EPROTONOSUPPORT
EPROTOTYPE ERANGE EROFS ESPIPE ESRCH ETIME ETIMEDOUT ETXTBSY EWOULDBLOCK EXDEV
ABSOLUTE CONST DELETE DIFFERENCE ERROR FALSE FAR IGNORE IN INFINITE NEAR NO_ERROR OPAQUE OPTIONAL OUT RELATIVE
TRANSPARENT TRUE VOID ALTERNATE CALLBACK MAX_PATH PLANES PURE THIS WINDING
CurrentTime GrayScale Nonconvex TrueColor Unsorted
""".split()  # noqa: SIM905
# The names of Khronos, and the families of the C library's macros.
_RESERVED = re.compile(
    r"""(?:cl|CL)_.*
    | (?:[SUW]?CHAR|U?(?:SHRT|INT|LONG|LLONG|INTMAX|INTPTR)|U?INT(?:_FAST|_LEAST)?(?:8|16|32|64)|PTRDIFF)_(?:MIN|MAX)
    | (?:FILENAME|FOPEN|LINE|NAME|PATH|RAND|SIZE|TMP)_MAX
    | M_(?:E|LN2|LN10|LOG2E|LOG10E|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)
    | FP_(?:INFINITE|NAN|NORMAL|SUBNORMAL|ZERO) | SEEK_(?:CUR|END|SET) | LC_(?:ALL|COLLATE|CTYPE|MONETARY|NUMERIC|TIME)
    """,
    re.VERBOSE,
)


class Scope:
    """The names of one namespace or class. One that is reserved, or is there already, gains an underscore."""

    def __init__(self, *taken: str) -> None:
        self._taken = {*_TAKEN, *taken}

    def add(self, c_name: str) -> str:
        name = naming.escape(c_name.replace("$", "_"))
        if _RESERVED.fullmatch(name):
            name += "_"
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name
