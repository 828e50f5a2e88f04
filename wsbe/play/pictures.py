"""A frame as a PNG file."""

from pathlib import Path
from typing import BinaryIO

from wsbe.base.output_files import replacing
from wsbe.play.monitor import Picture


def write_png(picture: Picture, file: BinaryIO) -> None:
    from PIL import Image  # Loading Pillow would add a tenth to a short replay without pictures.

    Image.fromarray(picture).save(file, "PNG", compress_level=3)


def save_png(picture: Picture, path: Path) -> None:
    with replacing(path) as file:
        write_png(picture, file)
