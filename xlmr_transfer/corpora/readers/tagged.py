"""From words with tags, as a file has them, to sentences with spans."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.spans import OUTSIDE, bare_tags_open, split_tag, to_spans


@dataclass(slots=True)
class Tagged:
    """A sentence before its tags are understood. `lines` has the line or row of each word."""

    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    doc_id: str = ""


def interpret(tagged: Sequence[Tagged], file: str, notes: Notes) -> list[Sentence]:
    """Find the scheme from the whole file, repair what strays from it, and note each repair."""
    counts = Counter(tag for sentence in tagged for tag in sentence.tags)
    bare_opens = bare_tags_open(counts)
    prefixed_types = {type_ for prefix, type_ in map(split_tag, counts) if prefix}
    sentences, orphans, entities = [], [], 0
    for sentence in tagged:
        tags = list(sentence.tags)
        for position, tag in enumerate(tags):
            prefix, type_ = split_tag(tag)
            is_word = not prefix and tag == sentence.words[position] and type_ not in prefixed_types
            if not tag or (is_word and counts[tag] == 1 and not tag.isupper()):
                tags[position] = _guess(tags, position)
                what = f"invalid tag {tag!r}" if tag else "word with no tag"
                notes.add(f"{what}, read as {tags[position]}", f"{file}:{sentence.lines[position]}")
        spans = to_spans(tags, bare_opens=bare_opens)
        entities += len(spans)
        orphans += [sentence.lines[span.start] for span in spans if split_tag(tags[span.start])[0] in ("I", "E")]
        place = f"{file}:{sentence.lines[0]}"
        sentences.append(Sentence(sentence.words, spans, sentence.doc_id, place=place))
    if 2 * len(orphans) <= entities:  # otherwise the scheme is IO or IOB1, where that is the rule
        for line in orphans:
            notes.add("I- tag that continues nothing, read as opening an entity", f"{file}:{line}")
    return sentences


def _guess(tags: Sequence[str], position: int) -> str:
    """A lost tag is O, unless the next word continues an entity."""
    prefix, type_ = split_tag(tags[position + 1]) if position + 1 < len(tags) else (OUTSIDE, "")
    if prefix != "I":
        return OUTSIDE
    return f"{'I' if position and split_tag(tags[position - 1])[1] == type_ else 'B'}-{type_}"
