"""Fuzzes one reader, guided by coverage. Needs `pip install '.[fuzz]'`."""

import argparse
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pyramid_race"]):
    from tests.fuzz.targets import TARGETS

from tests.fuzz.samples import samples

parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
parser.add_argument("target", choices=TARGETS)
parser.add_argument("--seconds", type=int, default=60, help="(default: 60)")
options = parser.parse_args()
corpus = Path(tempfile.mkdtemp(prefix="pyramid-fuzz-"))
for number, sample in enumerate(samples()[options.target]):
    (corpus / str(number)).write_bytes(sample)
flags = [f"-max_total_time={options.seconds}", f"-artifact_prefix={corpus}/"]
atheris.Setup([sys.argv[0], *flags, str(corpus)], TARGETS[options.target])
atheris.Fuzz()
