"""From words with tags, as a file has them, to sentences with spans."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import regex

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.spans import OUTSIDE, Span, bare_tags_open, split_tag, to_spans

_TYPE = regex.compile(r"[\p{L}\p{N}][^\t\n\r|=,;]*")
_BARE_TYPE = regex.compile(r"\p{L}[\w./ -]*\w")
_SUFFIXED = regex.compile(r"(\w{2,})[-_]([BIES])")  # PER-B
_COMMON_TYPES = frozenset(("PER", "PERS", "PERSON", "LOC", "LOCATION", "GPE", "ORG", "ORGANIZATION", "MISC"))
# What people type for O: a zero, the Cyrillic and Greek letters, a dash, and CoNLL-U's empty field.
_LIKE_OUTSIDE = frozenset("0ОоΟο-–—_")


@dataclass(slots=True)
class Tagged:
    """A sentence whose tags are not yet understood. `lines` has the line or row of each word."""

    sentence: Sentence = field(default_factory=lambda: Sentence([], []))
    tags: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


def is_surely_a_tag(cell: str) -> bool:
    """In any case of letters. Any other bare type might as well be a word or a part of speech."""
    prefix, type_ = split_tag(_SUFFIXED.sub(r"\2-\1", cell.upper()) if cell[-2:] in ("-B", "-I") else cell.upper())
    return prefix == OUTSIDE or bool(prefix and _TYPE.fullmatch(type_)) or type_ in _COMMON_TYPES


def means_outside(cell: str) -> bool:
    return cell.upper() == OUTSIDE or cell in _LIKE_OUTSIDE


def may_be_a_tag(cell: str) -> bool:
    """In a column that is known to hold tags."""
    return means_outside(cell) or is_surely_a_tag(cell)


def interpret(tagged: Sequence[Tagged], file: str, scheme: str, notes: Notes) -> list[Sentence]:
    """Find the scheme from the whole file, repair what strays from it, and note each repair."""
    counts = Counter(tag for item in tagged for tag in item.tags)
    respelled = _respell(counts)
    valid = _valid_tags(counts, respelled)
    bare_opens = scheme == "bare" or (scheme == "auto" and bare_tags_open(valid.values()))
    orphans, entities = [], 0
    first_lines: dict[str, int] = {}
    for item in tagged:
        tags = [valid.get(tag, "") for tag in item.tags]
        for position, tag in enumerate(item.tags):
            first_lines.setdefault(tag, item.lines[position])
            # A word that slipped into the tag column would otherwise pass for a bare type.
            slipped = counts[tag] == 1 and tag == item.sentence.tokens[position] and not may_be_a_tag(tag)
            if slipped or not tags[position]:
                tags[position] = _guess(tags, position)
                what = f"invalid tag {tag!r}" if tag else "word with no tag"
                notes.add(f"{what}, read as {tags[position]}", f"{file}:{item.lines[position]}")
        if scheme == "io":
            tags = [tag if tag == OUTSIDE else f"I-{split_tag(tag)[1]}" for tag in tags]
        spans = item.sentence.spans = to_spans(tags, bare_opens=bare_opens)
        entities += len(spans)
        orphans += [item.lines[span.start] for span in spans if _is_orphan(span, tags)]
    # Where most entities open with I, the scheme is IO or IOB1, and that is its rule.
    if scheme not in ("io", "iob1") and (scheme != "auto" or 2 * len(orphans) <= entities):
        for line in orphans:
            notes.add("tag that continues nothing, read as opening an entity", f"{file}:{line}")
    for tag, spelling in respelled.items():
        if tag != spelling and tag != "_":
            notes.add(f"tag {tag!r}, read as {spelling}", f"{file}:{first_lines[tag]}", counts[tag])
    return [item.sentence for item in tagged]


def _is_orphan(span: Span, tags: Sequence[str]) -> bool:
    return split_tag(tags[span.start])[0] in ("I", "E")


def _respell(counts: Mapping[str, int]) -> dict[str, str]:
    """`b-per` is `B-PER`. But `B-nam_loc` keeps its case, unless the file also has it in capitals."""
    types = {split_tag(tag)[1] for tag in counts}
    all_lower = "o" in counts and OUTSIDE not in counts
    respelled = {}
    for tag in counts:
        prefix, type_ = split_tag(tag[:1].upper() + tag[1:])
        type_ = type_ if prefix else tag
        if tag in _LIKE_OUTSIDE:
            respelled[tag] = OUTSIDE
        elif tag in ("B", "I"):
            respelled[tag] = f"{tag}-ENTITY"
        elif not prefix and (backwards := _SUFFIXED.fullmatch(tag)):
            respelled[tag] = f"{backwards[2]}-{backwards[1]}"
        elif prefix and tag[0].islower() and type_ in types:
            respelled[tag] = tag[0].upper() + tag[1:]
        elif (prefix and tag[0].islower()) or all_lower or type_.upper() in types:
            respelled[tag] = tag.upper()
        else:
            respelled[tag] = tag
    return respelled


def _valid_tags(counts: Mapping[str, int], respelled: Mapping[str, str]) -> dict[str, str]:
    parts = {tag: split_tag(spelling) for tag, spelling in respelled.items()}
    known = {type_ for prefix, type_ in parts.values() if prefix} | _COMMON_TYPES
    # Among tags that open with B-, a bare word is a slip unless it is a type that we know.
    opened = sum(counts[tag] for tag, (prefix, _) in parts.items() if prefix in ("B", "S"))
    mostly_bare = opened < sum(counts[tag] for tag, (prefix, type_) in parts.items() if type_ and not prefix)
    return {
        tag: respelled[tag]
        for tag, (prefix, type_) in parts.items()
        if prefix == OUTSIDE
        or (_TYPE.fullmatch(type_) if prefix else type_ in known or (mostly_bare and _is_bare_type(type_)))
    }


def _is_bare_type(text: str) -> bool:
    return bool(_BARE_TYPE.fullmatch(text)) and text[1] != "-"


def _guess(tags: Sequence[str], position: int) -> str:
    """A lost tag is O, unless the next word continues an entity."""
    prefix, type_ = split_tag(tags[position + 1]) if position + 1 < len(tags) else (OUTSIDE, "")
    if prefix not in ("I", "E"):
        return OUTSIDE
    return f"{'I' if position and split_tag(tags[position - 1])[1] == type_ else 'B'}-{type_}"
