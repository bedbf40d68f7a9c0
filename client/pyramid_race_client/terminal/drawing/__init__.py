"""Painting cards, tables and lists on a canvas. Nothing here talks to a server."""
