"""The command that repeats a run, for its card. Made from the settings, so a run started from Python has one too."""

import shlex

from xlmr_transfer.experiments.settings.distillation import DistilConfig
from xlmr_transfer.experiments.settings.run import RunConfig
from xlmr_transfer.hub.card_text import without_folders
from xlmr_transfer.settings import flag_of

# These say where a model goes, not what it is.
_LEFT_OUT = ("output_dir", "overwrite", "push_to_hub", "private", "log_with", "keep_stages")
# A slash in these is part of a name.
_NEVER_PATHS = ("types", "map_types", "token_column", "tag_column")


def command_line(config: RunConfig) -> str:
    """The run's program, with a line for each setting that is not the default, and no local folder."""
    defaults = type(config)().as_json()
    lines, settings = [config.program], config.as_json()
    if isinstance(config, DistilConfig):  # its command takes these two in its own way
        lines[0] += f" {shlex.quote(without_folders(settings.pop('model')))} -o small"
    for name, value in settings.items():
        if name in _LEFT_OUT or value == defaults[name]:
            continue
        if isinstance(value, bool):
            lines.append(flag_of(name if value else f"no_{name}"))
        else:
            words = [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
            lines.append(shlex.join([flag_of(name), *(words if name in _NEVER_PATHS else map(without_folders, words))]))
    return " \\\n  ".join(lines)
