"""Where clefgen's inputs and outputs are: in a Clef checkout, or bundled with an installed clefgen."""

from dataclasses import dataclass
from pathlib import Path

import platformdirs

from clefgen import api_json
from clefgen.overlay import PIN_FILE, Pin, read_pin

_PACKAGE = Path(__file__).resolve().parent


def own_root() -> Path:
    bundled = _PACKAGE / "bundled"
    # An editable install bundles nothing, and reads the checkout that it points to.
    return bundled if bundled.is_dir() else _PACKAGE.parents[1]


@dataclass(frozen=True)
class Project:
    root: Path
    is_checkout: bool
    """Whether the working folder lies in `root`. If not, `root` is clefgen's own copy, and is only read."""
    user_overlay: Path | None = None
    """The folder that --overlay names, which adds to the overlay in `root`."""

    @classmethod
    def find(cls, user_overlay: Path | None = None) -> "Project":
        here = Path.cwd()
        for folder in (here, *here.parents):
            if (folder / "registry" / PIN_FILE).is_file():
                return cls(folder, is_checkout=True, user_overlay=user_overlay)
        return cls(own_root(), is_checkout=False, user_overlay=user_overlay)

    @property
    def overlay_folder(self) -> Path:
        return self.root / "registry"

    @property
    def model_file(self) -> Path:
        return self.root / "generated" / api_json.FILE_NAME

    @property
    def output_folder(self) -> Path:
        return (self.root if self.is_checkout else Path.cwd()) / "generated"

    @property
    def pin(self) -> Pin:
        return read_pin(self.overlay_folder)

    @property
    def registry_file(self) -> Path:
        if self.is_checkout:
            return self.overlay_folder / "cl.xml"
        return platformdirs.user_cache_path("clef") / "registry" / self.pin.sha256 / "cl.xml"
