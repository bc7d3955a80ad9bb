"""The breaks that CHANGELOG.md names."""

from itertools import pairwise

from markdown_it import MarkdownIt

BREAKS = "Breaks and upgrade steps"


def breaks_since(release: str, changelog: str) -> set[str]:
    """The code spans under the breaks of all later releases, which stand above it."""
    names: set[str] = set()
    in_breaks = False
    tokens = MarkdownIt("commonmark").enable("table").parse(changelog)
    for before, token in pairwise(tokens):
        if before.type == "heading_open" and before.tag in ("h2", "h3"):
            if token.content.split()[0] == release:
                return names
            in_breaks = token.content == BREAKS
        elif in_breaks:
            names |= {child.content for child in token.children or () if child.type == "code_inline"}
    raise LookupError(f"the changelog has no section for {release}")
