import csv
import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyramid_race.report import Report, ReportLine
from pyramid_race.rules import Rules
from pyramid_race_server.net.spreadsheets import report_csv


def sheet(name, separator=","):
    line = ReportLine(place=1, name=name, total=7, time_ms=9, scores=[7, None])
    report = Report(
        id="a", finished_at="", rules=Rules(), rank_by="time", races=["a", "b"], standings=[line]
    )
    return report_csv(report, separator)


def cells(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("name", ["Işık Çağrı", 'Ada "Ace", Jr; 2', "Anne-Marie", "a=b", "李 🃏"])
def test_ordinary_names_come_back_unchanged(name, separator):
    data = sheet(name, separator)
    assert data.startswith(b"\xef\xbb\xbfplace")
    row = dict(zip(*cells(data, separator), strict=True))
    assert (row["name"], row["round_1"], row["round_2"], row["team"]) == (name, "7", "", "")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\uff1d1+1"])
def test_a_formula_stays_text(name):
    assert cells(sheet(name))[1][1] == f"'{name}"


@given(st.text('=+-@\uff1d;, "\u200ba1', max_size=8), st.sampled_from(",;"), st.sampled_from(",;"))
def test_no_cell_begins_a_formula_whichever_separator_reads_it(name, written, read):
    for cell in cells(sheet(name, written), read)[1]:
        plain = unicodedata.normalize("NFKC", cell).lstrip(' "\u200b')
        assert not plain.startswith(("=", "+", "-", "@"))
