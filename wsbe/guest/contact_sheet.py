"""What the guest drew in each mode, side by side in one picture."""

from collections.abc import Sequence
from textwrap import shorten

import font_roboto
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, ImageOps

from wsbe.guest.modes import Outcome

COLUMNS = 4
TILE = 400
MARGIN, CAPTION = 12, 40
CAPTION_LETTERS = 58
PAPER, INK, PASSED, FAILED = "#20242b", "#e8eaed", "#7fd28a", "#ff7b72"


def contact_sheet(outcomes: Sequence[Outcome]) -> NDArray[np.uint8]:
    mode = outcomes[0].mode
    size = TILE, min(max(TILE * mode.height // mode.width, 1), TILE)
    across, down = size[0] + MARGIN, size[1] + CAPTION + MARGIN
    rows = -(-len(outcomes) // COLUMNS)
    sheet = Image.new("RGB", (MARGIN + COLUMNS * across, MARGIN + rows * down), PAPER)
    pen = ImageDraw.Draw(sheet)
    pen.font = ImageFont.truetype(font_roboto.font_files["Roboto"], 14)
    for place, outcome in enumerate(outcomes):
        x, y = MARGIN + place % COLUMNS * across, MARGIN + place // COLUMNS * down
        if outcome.picture is not None:
            sheet.paste(ImageOps.pad(Image.fromarray(outcome.picture), size, color=PAPER), (x, y))
        verdict = shorten(outcome.verdict, CAPTION_LETTERS, placeholder="…")
        pen.text((x, y + size[1] + 4), outcome.name, INK)
        pen.text((x, y + size[1] + 22), verdict, PASSED if outcome.passed else FAILED)
    return np.asarray(sheet)
