"""`xlmr-transfer`. Each command imports what it needs when it runs, so that all start quickly."""

from collections.abc import Sequence

from xlmr_transfer.cli import (
    align_command,
    analysis_commands,
    check_command,
    corpus_commands,
    hub_commands,
    model_commands,
    recipes,
    suggest_command,
    tag_command,
)
from xlmr_transfer.cli.console import console
from xlmr_transfer.cli.flags import Parser


def make_parser() -> Parser:
    parser = Parser(prog="xlmr-transfer", description="Named-entity recognition for languages with few or no labels.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    groups = [recipes, tag_command, suggest_command, model_commands, analysis_commands]
    for group in [*groups, corpus_commands, check_command, align_command, hub_commands]:
        group.register(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> None:
    with console():
        arguments = make_parser().parse_args(argv)
        arguments.run(arguments)
