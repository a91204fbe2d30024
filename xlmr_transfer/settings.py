"""Settings objects. Every field is also a flag, and its entry in the class's docstring is that flag's help."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args, get_origin

from xlmr_transfer.errors import UserError

Precision = Literal["auto", "float32", "bfloat16", "float16"]
_ARGUMENT = re.compile(r"^( +)(\w+): (.+(?:\n\1 +\S.*)*)", re.MULTILINE)


def setting(
    default: Any,
    *,
    above: float | None = None,
    least: float | None = None,
    spelling: Callable[[str], str] | None = None,
) -> Any:
    """For a field that is a list, that has a bound, or whose values have a usual spelling."""
    metadata = {"above": above, "least": least, "spelling": spelling}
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
            above, least = item.metadata.get("above"), item.metadata.get("least")
            if callable(item.default_factory) and not isinstance(value, list | tuple):
                raise UserError(f"{item.name} is a list: put its value in brackets.")
            if get_origin(item.type) is Literal and value not in get_args(item.type):
                raise UserError(f"{flag} is {value}; it must be one of {', '.join(get_args(item.type))}.")
            if value is not None and above is not None and not value > above:
                raise UserError(f"{flag} is {value}; it must be above {above}.")
            if value is not None and least is not None and value < least:
                raise UserError(f"{flag} is {value}; it must be at least {least}.")
            if spell := item.metadata.get("spelling"):
                object.__setattr__(self, item.name, spell(value) if isinstance(value, str) else list(map(spell, value)))

    @classmethod
    def help(cls) -> dict[str, str]:
        """The sentence on each field, from the `Args:` of this class and of its bases."""
        entries = (entry for base in reversed(cls.__mro__) for entry in _ARGUMENT.findall(base.__doc__ or ""))
        return {name: " ".join(text.split()) for _, name, text in entries}
