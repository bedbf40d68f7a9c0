"""The race server. Run it with `pyramid-race serve`; nothing in this package is public API."""
