"""Usage: picture.py COMMAND...

Runs image_filter with a file to write, and checks that the file shows a swirled chessboard.
"""

import cmath
import subprocess
import sys
import tempfile
from pathlib import Path

WIDTH, HEIGHT, SQUARE, TWIST = 240, 160, 20, 2.5
COLOURS = [(250, 190, 60), (20, 60, 130)]


def check(picture: bytes) -> None:
    header = b"P6\n%d %d\n255\n" % (WIDTH, HEIGHT)
    pixels = picture.removeprefix(header)
    if not picture.startswith(header) or len(pixels) != 3 * WIDTH * HEIGHT:
        sys.exit(f"the file is not a PPM of {WIDTH} by {HEIGHT} pixels")

    # The example asks where each pixel comes from; this asks where the middle of each square goes.
    centre = complex(WIDTH, HEIGHT) / 2
    for row in range(HEIGHT // SQUARE):
        for column in range(WIDTH // SQUARE):
            middle = complex(column + 0.5, row + 0.5) * SQUARE - centre
            moved = centre + middle * cmath.rect(1, -TWIST * max(0, 1 - abs(middle) / centre.imag))
            start = 3 * (int(moved.imag) * WIDTH + int(moved.real))
            found, expected = tuple(pixels[start : start + 3]), COLOURS[(row + column) % 2]
            if any(abs(a - b) > 2 for a, b in zip(found, expected, strict=True)):
                sys.exit(f"the square in row {row}, column {column} has the colour {found}, not {expected}")


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "swirl.ppm"
    if status := subprocess.run([*sys.argv[1:], path], check=False).returncode:
        sys.exit(status)
    check(path.read_bytes())
