"""Large numerals, for the countdown."""

from textual.geometry import Region

from pyramid_race_client.terminal.drawing import palette
from pyramid_race_client.terminal.drawing.canvas import Canvas

_ROWS = (
    "### ##. ### ### #.# ### ### ### ### ###",
    "#.# .#. ..# ..# #.# #.. #.. ..# #.# #.#",
    "#.# .#. ### ### ### ### ### ..# ### ###",
    "#.# .#. #.. ..# ..# ..# #.# ..# #.# ..#",
    "### ### ### ### ..# ### ### ..# ### ###",
)


def paint_number(canvas: Canvas, area: Region, number: int) -> None:
    """On a plate in the middle of the area."""
    digits = [int(digit) for digit in str(number)]
    width, height = 8 * len(digits) + 6, len(_ROWS) + 2
    x, y = area.x + (area.width - width) // 2, area.y + (area.height - height) // 2
    canvas.fill(Region(x, y, width, height), palette.PAGE)
    for row, pixels in enumerate(_ROWS, y + 1):
        line = ".".join(pixels.split()[digit] for digit in digits)
        for column, pixel in enumerate(line):
            if pixel == "#":
                canvas.write(x + 4 + 2 * column, row, "██", palette.GOLD, palette.GOLD)
