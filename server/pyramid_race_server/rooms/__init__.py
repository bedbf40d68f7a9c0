"""A room as a state machine without I/O: a command and the time go in, and events come out."""
