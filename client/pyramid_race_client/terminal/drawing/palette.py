"""Colours, chosen to stay apart on a terminal with only 256. An ink may also be bold."""

FELT = "#0b4a2c"
FELT_SHADOW = "#06301c"
FELT_LINE = "#3f8a62"
FELT_TEXT = "#a9d8bc"

PAGE = "#15191a"
BAR = "#252b2c"
CHOSEN = "#394244"
LINE = "#4a5456"

TEXT = "#e6e8e4"
STRONG = "bold #ffffff"
MUTED = "#98a3a2"
GOLD = "#ffd35c"
ACCENT = f"bold {GOLD}"
GOOD = "#7fe0a0"
BAD = "#ff9d8f"
ALARM = "#a3261c"

FREE_CARD = "#fffefa"
COVERED_CARD = "#bcbfb9"
DEEP_CARD = "#a2a7a2"  # every other tier, so that covered cards do not run together
PICKED_CARD = GOLD
PARTNER_CARD = "#b5e8ff"
FAULTY_CARD = "#ffb3a8"
CARD_EDGE = "#30352f"
CARD_BACK = "#24479c"
COVERED_BACK = "#1b3577"
CARD_BACK_PATTERN = "#6f92e6"
RED_SUIT = "#d0101e"
COVERED_RED_SUIT = "#a30010"
BLACK_SUIT = "#111111"

TEAMS = ("#6cc7ff", "#ff9ad5", "#7fe0a0", "#c3a6ff", "#ffb070", "#6fe3dc", "#ff8080", "#d0d070")
# One for each line of a chart.
SERIES = TEAMS[:4]
