"""The messages of protocol.md as typed structs, shared by server and clients."""
