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


def push(arguments: Namespace) -> None:
    """Upload a model or a data set to the Hub, and print its address."""
    from xlmr_transfer.hub.upload import push_folder

    if is_main_process():
        print(push_folder(arguments.folder, arguments.repo, private=arguments.private))
