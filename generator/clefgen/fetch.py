"""Downloads the pinned registry."""

import hashlib
import http.client
import urllib.error
import urllib.request
from pathlib import Path

from clefgen.errors import InputError
from clefgen.files import MIB, read_limited, write_together
from clefgen.overlay import Pin
from clefgen.registry_xml import SIZE_LIMIT

_TIMEOUT_SECONDS = 30


def download(url: str, limit: int) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            data: bytes = response.read(limit + 1)
            promised = response.headers.get("Content-Length", "")
    except urllib.error.HTTPError as error:
        raise InputError(f"{url}: the server answered {error.code} {error.reason}") from error
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise InputError(f"{url}: cannot download it: {getattr(error, 'reason', error)}") from error
    if len(data) > limit:
        raise InputError(f"{url}: larger than the limit of {limit // MIB} MiB")
    if promised.isdecimal() and len(data) < int(promised):
        raise InputError(f"{url}: the download broke off after {len(data)} of {promised} bytes")
    return data


def fetch(pin: Pin, destination: Path) -> bool:
    """Returns whether a download was needed. A file that fails its check is not kept."""
    is_plausible = destination.is_file() and destination.stat().st_size <= SIZE_LIMIT
    if is_plausible and _sha256(read_limited(destination, SIZE_LIMIT)) == pin.sha256:
        return False
    data = download(pin.url, SIZE_LIMIT)
    if (found := _sha256(data)) != pin.sha256:
        raise InputError(f"{pin.url}: its SHA-256 is {found}, but the pin says {pin.sha256}")
    write_together({destination: data})
    return True


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
