"""The command that uploads to the Hub."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from xlmr_transfer.cli.flags import add_command
from xlmr_transfer.processes import is_main_process


def register(commands: Any) -> None:
    parser = add_command(commands, push)
    parser.add_argument("folder", type=Path, help="The folder of a model, a run or a data set.")
    parser.add_argument("repo", help="The repository, as OWNER/NAME. It is created if it is missing.")
    parser.add_argument(
        "--private", action="store_true", help="Make a new repository private, and refuse a public one."
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="List the files and show the card, but send nothing. It needs no token."
    )


def push(arguments: Namespace) -> None:
    """Upload a model or a data set to the Hub, and print its address."""
    from xlmr_transfer.hub.upload import preview, push_folder

    if is_main_process():
        action = preview if arguments.dry_run else push_folder
        print(action(arguments.folder, arguments.repo, private=arguments.private))
