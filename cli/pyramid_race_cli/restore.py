"""`pyramid-race restore`"""

import argparse

from pyramid_race_cli import flags
from pyramid_race_cli.backup import add_database, backup_file
from pyramid_race_cli.failures import Unusable
from pyramid_race_cli.output import print_json
from pyramid_race_server.store.backups import restore
from pyramid_race_server.store.entries import StoreRefused


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=backup_file, metavar="FILE", help="a copy that backup made")
    add_database(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace) -> int:
    try:
        database, kept = restore(args.file, args.database)
    except StoreRefused as error:
        raise Unusable(error) from None
    if args.json:
        print_json({"database": str(database), "previous": kept and str(kept)})
        return 0
    print(f"Restored {args.file} to {database}.")
    if kept:
        print(f"What was there before is now {kept}.")
    return 0
