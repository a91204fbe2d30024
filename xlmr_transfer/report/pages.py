"""Self-contained HTML pages. The templates escape everything, so corpus text stays text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from xlmr_transfer.report.highlights import stretches
from xlmr_transfer.scoring.results import show_difference


def render(template: str, **values: Any) -> Iterator[str]:
    """In parts, as the values are gone through."""
    environment = Environment(
        loader=PackageLoader("xlmr_transfer.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": lambda share: f"{100 * share:.1f}", "difference": show_difference}
    return environment.get_template(f"{template}.html.jinja").generate(**values)


def tagged_page(tagged: Iterable[tuple[str, Iterable[Mapping[str, Any]]]], types: Sequence[str]) -> Iterator[str]:
    lines = (stretches(text, map(itemgetter("start", "end", "type"), found)) for text, found in tagged)
    return render("tagged", title="Named entities", lines=lines, types=types)
