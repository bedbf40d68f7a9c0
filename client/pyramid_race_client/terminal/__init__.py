"""The terminal client. docs/terminal.md is its guide."""
