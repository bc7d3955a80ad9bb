"""Every relative link and anchor leads somewhere."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from pages import CLASS_INDEX, CLASS_PAGES, GENERATED, ROOT, WRITTEN, anchors, links


def resolves(page: Path, link: str) -> bool:
    parts = urlsplit(link)
    if parts.scheme:
        return True
    target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
    if not target.exists() or not target.is_relative_to(ROOT):
        return False
    return not parts.fragment or (target.suffix == ".md" and unquote(parts.fragment) in anchors(target))


@pytest.mark.parametrize(
    "page", [*WRITTEN, ROOT / "CHANGELOG.md", *GENERATED], ids=lambda page: str(page.relative_to(ROOT))
)
def test_links_resolve(page: Path) -> None:
    assert [f"line {line}: {link}" for line, link in links(page) if not resolves(page, link)] == []


def linked_from(page: Path) -> set[Path]:
    return {(page.parent / urlsplit(link).path).resolve() for _, link in links(page)}


def test_the_readme_leads_to_every_page() -> None:
    linked = linked_from(ROOT / "README.md") | (linked_from(CLASS_INDEX) & set(CLASS_PAGES))
    assert [str(page.relative_to(ROOT)) for page in [*WRITTEN[1:], *GENERATED] if page not in linked] == []
