"""The tables of the docs, made from results/. A page marks one with `<!-- table: NAME -->`, NAME being a function."""

import re

from benchmarks.tables import scores, speeds
from benchmarks.tables.cells import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MARKED = re.compile(r"<!-- table: (\w+) -->\n(?:\|.*\n)*")


def with_current_tables(page: str) -> str:
    def table(marked: re.Match) -> str:
        header, *rows = (vars(scores) | vars(speeds))[marked[1]]()
        lines = [f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows]]
        return f"<!-- table: {marked[1]} -->\n{''.join(lines)}"

    return MARKED.sub(table, page)
