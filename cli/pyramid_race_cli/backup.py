"""`pyramid-race backup`"""

import argparse
from pathlib import Path

from pyramid_race_cli import flags
from pyramid_race_cli.failures import Unusable
from pyramid_race_cli.files import default_database
from pyramid_race_cli.output import print_json
from pyramid_race_server.store.backups import back_up
from pyramid_race_server.store.entries import StoreRefused


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=backup_file, metavar="FILE", help="where the copy goes")
    add_database(parser)
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")
    flags.add_json(parser)


def add_database(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--database",
        default=default_database(),
        metavar="PATH",
        help="the server's SQLite file (default: the one that serve uses)",
    )


def backup_file(name: str) -> Path:
    if name == "-":
        raise argparse.ArgumentTypeError("a backup is a named file, not a stream")
    return Path(name)


def run(args: argparse.Namespace) -> int:
    try:
        database = back_up(args.database, args.file, overwrite=args.force)
    except StoreRefused as error:
        raise Unusable(error) from None
    size = args.file.stat().st_size
    if args.json:
        print_json({"database": str(database), "backup": str(args.file), "bytes": size})
    else:
        print(f"Copied {database} to {args.file} ({size >> 10:,} KiB).")
    return 0
