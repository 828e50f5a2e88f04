"""A frame as a PNG file."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from fakeos.errors import InputError
from wsbe.base.output_files import Kind, refuse_same, writing
from wsbe.play.monitor import RgbPicture


def write_png(picture: RgbPicture, file: BinaryIO) -> None:
    from PIL import Image  # Loading Pillow would add a tenth to a short replay without pictures.

    Image.fromarray(picture).save(file, "PNG", compress_level=3)


def save_png(
    picture: RgbPicture, path: Path, inputs: Sequence[Path] = (), force: bool = False
) -> str | None:
    """Save the picture of a failure, or return why not: that must not hide the failure itself."""
    try:
        refuse_same([path], inputs)
        with writing(path, Kind.PNG, force) as file:
            write_png(picture, file)
    except (InputError, OSError) as error:
        return f"cannot save {path}: {getattr(error, 'strerror', 'it would replace another file')}"
    return None
