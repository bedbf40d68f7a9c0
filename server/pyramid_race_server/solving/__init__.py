"""Searches, which run in worker processes so that they never hold up the event loop."""
