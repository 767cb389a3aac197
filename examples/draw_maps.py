"""Draws the maps of forest.toml as PNG. Needs nothing but Python.

python3 examples/draw_maps.py FOLDER
"""

import math
import struct
import sys
import zlib
from collections.abc import Callable
from pathlib import Path


def bump(x: float, y: float, centre: tuple[float, float], width: float) -> float:
    return math.exp(-((math.dist((x, y), centre) / width) ** 2))


def hills(x: float, y: float) -> float:
    """A crag, two hills and rolling ground."""
    rolling = 0.04 * math.sin(13 * x + 2 * math.sin(7 * y)) * math.cos(11 * y - 3 * x)
    peaks = [(0.85, (0.72, 0.74), 0.16), (0.4, (0.2, 0.8), 0.2), (0.3, (0.8, 0.15), 0.22)]
    return 0.06 + rolling + sum(high * bump(x, y, at, width) for high, at, width in peaks)


def woods(x: float, y: float) -> float:
    """Woodland, thinning towards a meadow."""
    return 1 - 1.3 * bump(x, y, (0.25, 0.22), 0.17)


def grey_png(value: Callable[[float, float], float], side: int, bits: int) -> bytes:
    """A function from the unit square to the range from 0 to 1, with y upwards."""

    def sample(column: int, row: int) -> bytes:
        share = min(max(value(column / (side - 1), 1 - row / (side - 1)), 0), 1)
        return round(share * ((1 << bits) - 1)).to_bytes(bits // 8, "big")

    def chunk(kind: bytes, data: bytes) -> bytes:
        check = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", check)

    rows = (b"\0" + b"".join(sample(x, y) for x in range(side)) for y in range(side))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, bits, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(rows), 9))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "hills.png").write_bytes(grey_png(hills, 129, 16))
    (folder / "woods.png").write_bytes(grey_png(woods, 33, 8))
