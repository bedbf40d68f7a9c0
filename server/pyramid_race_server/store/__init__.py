"""Everything that outlives the process, on SQLite or PostgreSQL. See docs/storage.md."""
