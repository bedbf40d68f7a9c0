"""`conversation` is the client's side of the protocol, without I/O; `client` drives it."""
