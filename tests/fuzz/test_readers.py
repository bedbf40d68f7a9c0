"""Seeded fuzzing. `python -m tests.fuzz` runs the same targets guided by coverage."""

import json
from functools import reduce
from operator import getitem

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyramid_race.protocol.codec import JSON, MSGPACK
from tests.fuzz.samples import samples
from tests.fuzz.targets import TARGETS

STRUCTURED = [name for name in TARGETS if "-" in name or name == "record"]
EDGES = (0, -1, 2**31, 2**63, 2**64 - 1, -(2**63), "", "draw", "Kh", "snapshot", "\x1b[2J", "\n")
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=8) | st.sampled_from(EDGES),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def good():
    return samples()


def paths_in(value):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (key,)
            yield from ((key, *rest) for rest in paths_in(item))


@pytest.mark.parametrize("target", TARGETS)
@settings(max_examples=300)
@given(data=st.data())
def test_damaged_bytes(good, target, data):
    damaged = bytearray(data.draw(st.sampled_from([*good[target], b""])))
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(damaged)))
        damaged[at : at + data.draw(st.integers(0, 6))] = data.draw(st.binary(max_size=6))
    TARGETS[target](bytes(damaged))


@pytest.mark.parametrize("target", STRUCTURED)
@settings(max_examples=300)
@given(data=st.data())
def test_a_field_with_any_value(good, target, data):
    binary = target.startswith("msgpack")
    whole = (msgpack.unpackb if binary else json.loads)(data.draw(st.sampled_from(good[target])))
    *path, key = data.draw(st.sampled_from(list(paths_in(whole))))
    reduce(getitem, path, whole)[key] = data.draw(VALUES)
    TARGETS[target](msgpack.packb(whole) if binary else json.dumps(whole).encode())


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("opening", [b"[", b'{"a":', b"\x91", b"\x81\xa1a"])
def test_endless_nesting(target, opening):
    TARGETS[target](opening * 100_000)


@pytest.mark.parametrize("codec", [JSON, MSGPACK], ids=lambda codec: codec.name)
@pytest.mark.parametrize("messages", [None, 5, True, 1.5])
def test_a_snapshot_without_a_list_is_a_broken_frame(codec, messages):
    with pytest.raises(ValueError, match="array"):
        codec.decode_message(codec.encode({"type": "snapshot", "messages": messages}))
