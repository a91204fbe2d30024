"""A text file, and a file of mentions with their offsets in it: SlavicNER's `.tsv` or brat's `.ann`."""

import re
from pathlib import Path

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.documents import read_document
from xlmr_transfer.corpora.readers.lines import read_lines, read_text
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.spans import Span

_SLAVICNER = re.compile(
    r"(?P<start>\d+)\t(?P<end>\d+)\t(?P<mention>[^\t]*)\t[^\t]*\t(?P<type>[^\t]+)(\t(?P<id>[^\t]*))?"
)
_BRAT = re.compile(r"T\S*\s+(?P<type>\S+) (?P<start>\d+) (?P<gaps>\d+;(\d+ \d+;)*\d+ )?(?P<end>\d+)\s(?P<mention>.*)")
_BRAT_NON_ENTITY = re.compile(r"[RENAM#*]\d*\s")


def text_beside(labels: Path) -> Path | None:
    """The text that a standoff file points into: in the same folder, or under `raw/` for `ner/`."""
    parts = labels.absolute().with_suffix(".txt").parts
    twins = [Path(*parts[:depth], "raw", *parts[depth + 1 :]) for depth, part in enumerate(parts) if part == "ner"]
    return next((path for path in [Path(*parts), *twins] if path.is_file()), None)


def is_standoff(path: Path, encoding: str) -> bool:
    if path.suffix != ".tsv" or text_beside(path) is None:
        return path.suffix == ".ann"
    first = next((line.strip() for line in read_lines(path, encoding) if line.strip()), None)
    return first is None or bool(_SLAVICNER.fullmatch(first))


def read_standoff(text: Path, labels: Path, doc_id: str, options: ReadOptions, notes: Notes) -> list[Sentence]:
    is_brat = labels.suffix == ".ann"
    found = {}
    for number, line in enumerate(read_lines(labels, options.encoding), 1):
        if match := (_BRAT if is_brat else _SLAVICNER).fullmatch(line.strip()):
            found[number] = match.groupdict()
            if found[number].get("gaps"):
                notes.add("span with a gap, read from its start to its end", f"{labels.name}:{number}")
        elif is_brat and _BRAT_NON_ENTITY.match(line):
            notes.add("relation, attribute or note, left out", f"{labels.name}:{number}")
        elif line.strip():
            shape = "T1, then `PER 0 4`, then the mention" if is_brat else "start, end, mention, lemma, type and id"
            raise UserError(f"{labels}:{number}: expected {shape}, between tabs.")
    saved = read_text(text, options.encoding)
    plain = saved.replace("\r\n", "\n")
    # The mentions show whether the offsets were counted with the line ends and the mark that the text has now.
    readings = [saved, plain, plain.replace("\n", "\r\n"), "\ufeff" + saved]
    misfits = {reading: _misfits(reading, found) for reading in dict.fromkeys(readings)}
    content = min(misfits, key=lambda reading: len(misfits[reading]))
    if misfits[content]:
        number = misfits[content][0]
        raise UserError(f"{labels}:{number}: {found[number]['mention']!r} is not at these offsets of {text.name}.")
    mentions = [Span(int(row["start"]), int(row["end"]), row["type"], row.get("id") or "") for row in found.values()]
    return read_document(content, mentions, doc_id, labels.name, notes)


def _misfits(text: str, found: dict[int, dict[str, str]]) -> list[int]:
    def fits(row: dict[str, str]) -> bool:
        fragments = f"{row['start']} {row.get('gaps') or ''}{row['end']}".split(";")
        covered = " ".join(text[slice(*map(int, fragment.split()))] for fragment in fragments)
        return covered.split() == row["mention"].split()

    return [line for line, row in found.items() if not fits(row)]
