"""Counts and timings for Prometheus. They are plain numbers, since some change with every move."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

_BOUNDS_MS = (1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 5000)


class Durations:
    def __init__(self) -> None:
        self._counts = [0] * (len(_BOUNDS_MS) + 1)
        self._sum_ms = 0

    def observe(self, duration_ms: int) -> None:
        self._counts[bisect_left(_BOUNDS_MS, duration_ms)] += 1
        self._sum_ms += duration_ms

    def family(self, name: str, summary: str) -> Metric:
        bounds = [*(str(bound / 1000) for bound in _BOUNDS_MS), "+Inf"]
        buckets = list(zip(bounds, accumulate(self._counts), strict=True))
        return HistogramMetricFamily(
            f"pyramid_{name}_seconds", summary, buckets, self._sum_ms / 1000
        )


class Metrics(Collector):
    def __init__(self) -> None:
        self.moves = 0
        self.races = 0
        self.room_failures = 0
        self.refusals: Counter[str] = Counter()
        self.cut_off: Counter[str] = Counter()
        self.acknowledgement = Durations()
        self.commit = Durations()
        self.loop_lag = Durations()
        self._readings: list[Callable[[], Metric]] = []

    def gauge(self, name: str, summary: str, read: Callable[[], float]) -> None:
        self._readings.append(lambda: GaugeMetricFamily(f"pyramid_{name}", summary, float(read())))

    def counter(self, name: str, summary: str, read: Callable[[], float]) -> None:
        self._readings.append(lambda: CounterMetricFamily(f"pyramid_{name}", summary, read()))

    def render(self) -> bytes:
        registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)
        return generate_latest(registry)

    def collect(self) -> Iterator[Metric]:
        for reading in self._readings:
            yield reading()
        yield CounterMetricFamily("pyramid_moves", "Moves accepted", self.moves)
        yield CounterMetricFamily("pyramid_races", "Races finished", self.races)
        yield CounterMetricFamily(
            "pyramid_room_failures", "Rooms ended by a fault", self.room_failures
        )
        yield _labelled("refusals", "Requests and moves refused", "code", self.refusals)
        yield _labelled("cut_off", "Connections ended by the server", "reason", self.cut_off)
        yield self.acknowledgement.family("acknowledgement", "From a move's arrival to its answer")
        yield self.commit.family("commit", "One group commit")
        yield self.loop_lag.family("loop_lag", "How late the event loop runs a timer")


def _labelled(name: str, summary: str, label: str, counts: Counter[str]) -> Metric:
    family = CounterMetricFamily(f"pyramid_{name}", summary, labels=[label])
    for value, count in counts.items():
        family.add_metric([str(value)], count)
    return family
