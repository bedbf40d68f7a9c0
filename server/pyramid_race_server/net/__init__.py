"""Sockets, WebSocket frames and HTTP pages, on websockets' sans-I/O layer."""
