"""Alembic runs this file for `migrate`."""

from alembic import context

from pyramid_race_server.store.migrations import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
