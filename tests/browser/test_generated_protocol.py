import runpy

from tests.needs import ROOT


def test_the_browsers_copy_of_the_protocol_is_up_to_date():
    generated = runpy.run_path(str(ROOT / "client/generate_protocol.py"))["generated"]()
    stale = [path.name for path, text in generated.items() if path.read_text("utf-8") != text]
    assert stale == [], "run `make protocol`, or `python client/generate_protocol.py`"
