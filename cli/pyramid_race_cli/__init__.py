"""The `pyramid-race` command: one module a subcommand, listed in `main`."""
