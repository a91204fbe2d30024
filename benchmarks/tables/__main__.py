"""python -m benchmarks.tables rewrites the marked tables of the docs."""

from benchmarks.tables import PAGES, with_current_tables

for page in PAGES:
    page.write_text(with_current_tables(page.read_text(encoding="utf-8")), encoding="utf-8")
