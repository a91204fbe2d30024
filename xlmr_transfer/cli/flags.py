"""A flag for every field of a settings object."""

import argparse
from collections.abc import Callable, Collection
from dataclasses import fields, replace
from types import NoneType, UnionType
from typing import Any, Literal, NoReturn, get_args, get_origin

from xlmr_transfer.errors import UserError
from xlmr_transfer.settings import flag_of

_PRESETS = ("quick", "demo")


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, and takes no abbreviation for a flag: an unknown key is an error."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See `{self.prog} --help`.")


def add_command(commands: Any, run: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
    """A command with the function's name, and its docstring for help."""
    parser = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    return parser


def add_settings(parser: argparse.ArgumentParser, config: Any, but: Collection[str] = ()) -> None:
    for preset in _PRESETS:
        if hasattr(config, preset):
            parser.add_argument(f"--{preset}", action="store_true", help=getattr(config, preset).__doc__)
    sentences = config.help()
    for field in (field for field in fields(config) if field.init and field.name not in but):
        default = getattr(config, field.name)
        shown = " ".join(map(str, default)) if isinstance(default, list) else default
        help_ = sentences[field.name] + (f" Default: {shown}." if shown not in (None, "", False) else "")
        parser.add_argument(
            flag_of(field.name), default=argparse.SUPPRESS, help=help_.replace("%", "%%"), **_kind(field.type)
        )


def _kind(annotation: Any) -> dict[str, Any]:
    if get_origin(annotation) is UnionType:
        annotation = next(option for option in get_args(annotation) if option is not NoneType)
    if annotation is bool:
        return {"action": argparse.BooleanOptionalAction}
    if get_origin(annotation) is list:
        return {"nargs": "*", "action": "extend", "metavar": "NAME"} | _kind(get_args(annotation)[0])
    if get_origin(annotation) is Literal:
        return {"choices": get_args(annotation), "metavar": None}
    return {"type": annotation, "metavar": {int: "N", float: "X"}.get(annotation, "NAME")}


def apply_settings(config: Any, arguments: argparse.Namespace) -> Any:
    """The user's flags overrule the presets, and those the recipe."""
    given = {field.name: getattr(arguments, field.name) for field in fields(config) if field.name in arguments}
    config = replace(config, **given)
    for preset in _PRESETS:
        if getattr(arguments, preset, False):
            config = getattr(config, preset)()
    return replace(config, **given)
