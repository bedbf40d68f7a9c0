"""The load generator behind `pyramid-race bench`."""
