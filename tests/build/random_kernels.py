"""Seeded sources for the split's proof. A and B stand for macros that a driver may have predefined."""

import random

PLAIN_VALUES = ["get_global_id(0)", "x", "abs(x)", "(x ? 1 : 2)", "sizeof(real)", "(int)(real)(x)", "((int2)(x)).y"]
GROUP_VALUES = ["get_local_id(0)", "get_global_size(0)", "CAT(get_num_, groups)(0)", "get_group_id(0)"]
PLAIN_STATEMENTS = [
    "x += $;",
    "if (x) (x) += $; else { x = $; }",
    "do { x ^= $; } while (0);",
    "for (int i = 0, j[2]; i < 2; ++i) j[i] = $;",
    "{ int barrier_height = $, get_local = 1; x *= barrier_height * get_local; }",
    "{ real v = $, w[N][2]; x += v * w[x][0]; }",
    "{ ZEROED(table); x += table[$]; }",
    "{ Type@ t, *p = &t; x += $; }",
    "{ int a[] = {1, 2, $}; x = a[x]; }",
    "x += (int[N]){1}[$];",
    "{ enum { K = N, L }; int a[L], (*const p)[2] = (int (*)[2])a; }",
    "switch (x) { case 1: x = $; default: break; }",
    "\n#if ?\nif (x) {\n#else\nif ($) {\n#endif\n++x; }",
    "\n#ifdef B\nif ($) {\n#endif\nx = $;\n#ifdef B\n}\n#endif\n",
    "{ int größe = $; x += größe; }",
    "\n#if ?\nx = $;\n#elif ?\nx = $;\n#endif\n",
]
OTHER_STATEMENTS = [
    "barrier(CLK_LOCAL_MEM_FENCE);",
    "while (atomic_inc((global int*)0)) {}",
    "{ local int* p = 0; }",
    "{ int (a[N])[9], (*b[900])[2]; }",
    "{ enum { K = 3, L }; { enum { L = 900 }; int a[L + K]; } }",
    "{ __typeof__(int[N]) a; }",
    "{ enum { M = 2000 }; int a[M]; }",
    "{ int a[] = {[2000] = 1}; }",
    "{ typedef Type@ Many[40]; Many m; }",
    "{ int i = 0; again: if (++i < x) goto again; }",
]
PLAIN_HEADS = [
    "int @(int x)",
    "static inline const real @(int x)",
    "int @(int);\n__attribute__((noinline)) int @(int x)",
    "INLINE unsigned long @(int x)",
    "int CAT(, @)(int x)",
    "HEAD(@)",
    "\n#if ?\nint @(int x)\n#else\nlong @(long x)\n#endif\n",
    "__attribute__((overloadable)) int @(float4 x) { return 0; }\n__attribute__((overloadable)) int @(int x)",
]
OTHER_HEADS = [
    "int (@)(int x)",
    "int (@(int x))",
    "real ((@))(int x)",
    "@(int x)",
    "int @(x) int x;",
    "int @(int x) __attribute__((noinline))",
    "enum E@ { e@ } @(int x)",
    "typedef int F@(int); F@ @; int (@)(int x)",
]
TYPES = [
    "typedef float4 @;",
    "typedef struct { char c; int a[N]; } @;",
    "typedef struct S@ @; struct S@ { struct { int a[700]; }; $ b; };",
    "typedef $ @[3];",
    "struct __attribute__((packed)) S@ { $ a, b; }; typedef struct S@ @;",
    "\n#if ?\ntypedef int @;\n#else\ntypedef union { $ a[2]; double b[600]; } @;\n#endif\n",
]
TESTS = ["defined A", "!defined(B)", "A > 1", "defined A && B", "0", "1", "N == 8 || B", "(N << 1) - 9 > 0u"]
PRELUDE = """#ifndef TYPES_H
#define TYPES_H
#define CAT(a, b) a##b
#define HEAD(name) int name(int x)
#define ZEROED(name) int name[N] = {0}
#ifdef A
#define INLINE static
#define N 8
typedef double real;
#else
#define INLINE
#define N 4 * 500
#define real float
#endif
#endif
"""


class Kernels:
    """Helpers h0, h1, ... and types, each of which may use those before it. With `is_plain`, all must be proved."""

    def __init__(self, seed: int, is_plain: bool) -> None:
        self.random = random.Random(seed)
        self.is_plain = is_plain
        self.text = PRELUDE + "typedef int Type0;\n"
        self.names = []
        for i in range(1, 4):
            form = self.random.choice(TYPES)
            self.text += self.fill(form, f"Type{i}", lambda i=i: f"Type{self.random.randrange(i)}") + "\n"
        for i in range(12):
            self.text += self.helper(f"h{i}")
            self.names.append(f"h{i}")

    def pick(self, plain: list[str], other: list[str], share: float) -> str:
        return self.random.choice(other if not self.is_plain and self.random.random() < share else plain)

    def fill(self, pattern: str, name: str, inner) -> str:
        """Puts the name for each @, a test for each `?` of a directive, and what `inner` gives for each $."""
        pieces = pattern.replace("@", name).split("if ?")
        text = pieces[0] + "".join(f"if {self.random.choice(TESTS)}{piece}" for piece in pieces[1:])
        return "".join(inner() if letter == "$" else letter for letter in text)

    def value(self) -> str:
        if self.names and self.random.random() < 0.25:
            return self.random.choice(["(int){}(x)", "(int)CAT({}, )(x)"]).format(self.random.choice(self.names))
        return self.pick(PLAIN_VALUES, GROUP_VALUES, 0.08)

    def function(self, name: str) -> str:
        statements = (self.pick(PLAIN_STATEMENTS, OTHER_STATEMENTS, 0.15) for _ in range(self.random.randint(0, 2)))
        body = "".join(self.fill(each, str(self.random.randrange(4)), self.value) for each in statements)
        return f"{self.fill(self.pick(PLAIN_HEADS, OTHER_HEADS, 0.2), name, self.value)} {{ {body} return x; }}\n"

    def helper(self, name: str) -> str:
        if self.random.random() < 0.6:
            return self.function(name)
        return f"#if {self.random.choice(TESTS)}\n{self.function(name)}#else\n{self.function(name)}#endif\n"


class Macros:
    """Macros that paste, nest, recur and take each other's arguments, and uses of them."""

    NAMES = ("f", "g", "h", "fg", "m")

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        lines = [self.definition(name) for name in self.NAMES]
        for _ in range(2):
            name = self.random.choice(self.NAMES)
            test = self.random.choice([*TESTS, f"defined {name}"])
            lines += [f"#if {test}", f"#undef {name}", self.definition(name) if self.random.random() < 0.8 else ""]
            lines += [self.tokens(["1"], 2), ";", self.random.choice(["#endif", f"#else\n#undef {name}\n#endif"])]
        self.text = "\n".join([*lines, self.tokens(["1", "2"], 4), ";\n"])

    def tokens(self, atoms: list[str], count: int) -> str:
        pieces = []
        for _ in range(self.random.randint(0, count)):
            piece = self.random.choice([*atoms, *atoms, *self.NAMES])
            if self.random.random() < 0.4:
                piece += f"({self.tokens(atoms, count - 1)}, {self.tokens(atoms, count - 1)})"
            pieces.append(piece)
        return " ".join(pieces)

    def definition(self, name: str) -> str:
        parameters, atoms = self.random.choice(
            [
                ("", ["3", "f ## g"]),
                ("(a, b)", ["a", "b", "a ## b", "a ## b ## a", "f ## b", "#a"]),
                ("(a, ...)", ["a", "__VA_ARGS__", "(a, ## __VA_ARGS__)"]),
                ("(rest...)", ["rest"]),
            ]
        )
        return f"#define {name}{parameters} {self.tokens(atoms, 3)}"
