"""Runs rooms: their connections, timers and commits. Only `manager` awaits anything."""
