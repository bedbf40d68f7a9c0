from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.geometry import Region

from pyramid_race_client.terminal.drawing.canvas import Canvas, Label

awkward_text = st.text("aİı 你好😀ש\u0301\x1b\n[]", max_size=12)
writes = st.tuples(st.integers(-4, 14), awkward_text, st.none() | st.integers(-1, 8))


@given(st.lists(writes, max_size=6))
def test_a_row_keeps_its_width_and_holds_no_control_code(written):
    canvas = Canvas(12, 1)
    for x, text, width in written:
        canvas.write(x, 0, text, width=width)
    row = canvas.strip(0).text
    assert cell_len(row) == 12
    assert not {"\x1b", "\n"} & set(row)


def test_a_long_name_is_cut_and_its_badge_stays():
    canvas = Canvas(20, 1)
    canvas.write_label(0, 0, Label("你好世界你好世界", badge="Bot"), 12)
    assert str(canvas) == "你好世… Bot"


def test_only_what_changed_is_redrawn():
    before, after = Canvas(80, 24), Canvas(80, 24)
    before.write(70, 3, "4:59")
    after.write(70, 3, "4:58")
    assert after.changes_from(before) == [Region(72, 3, 3, 1)]
    assert after.changes_from(after) == []
