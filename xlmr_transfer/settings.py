"""Settings objects, in which every field is also a flag with its help."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args, get_origin

from xlmr_transfer.errors import UserError


def setting(default: Any, help: str, *, above: float | None = None, least: float | None = None) -> Any:
    metadata = {"help": help, "above": above, "least": least}
    if isinstance(default, list):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Checks each field against what its `setting` and its type allow."""

    def __post_init__(self) -> None:
        for item in fields(self):
            value, flag = getattr(self, item.name), flag_of(item.name)
            above, least = item.metadata["above"], item.metadata["least"]
            if callable(item.default_factory) and not isinstance(value, list | tuple):
                raise UserError(f"{item.name} is a list: put its value in brackets.")
            if get_origin(item.type) is Literal and value not in get_args(item.type):
                raise UserError(f"{flag} is {value}; it must be one of {', '.join(get_args(item.type))}.")
            if value is not None and above is not None and not value > above:
                raise UserError(f"{flag} is {value}; it must be above {above}.")
            if value is not None and least is not None and value < least:
                raise UserError(f"{flag} is {value}; it must be at least {least}.")
