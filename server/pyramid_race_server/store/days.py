"""UTC days, written YYYY-MM-DD."""

from datetime import UTC, datetime

DAY_SECONDS = 86_400


def day_of(now: float) -> str:
    return datetime.fromtimestamp(now, UTC).date().isoformat()


def end_of(day: str) -> float:
    """Raises ValueError for text that is no day."""
    return datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp() + DAY_SECONDS
