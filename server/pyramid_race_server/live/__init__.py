"""Rooms at work: their listeners, timers and journal. Only `directory` awaits anything."""
