"""Cheap translation: labelled sentences, put word by word into the target language."""

from collections.abc import Mapping, Sequence

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.lexical.lexicon import Lexicon, headword


class Translator:
    def __init__(self, lexicon: Lexicon, lang: str, frequency: Mapping[str, int]) -> None:
        """Of several translations, the one that `frequency` counts most often is taken, and else the first."""
        self.lang = lang
        self._best = {
            word: max(options, key=lambda o: frequency.get(headword(o), 0)) for word, options in lexicon.items()
        }
        self._longest = max((word.count(" ") + 1 for word in lexicon), default=1)

    def translate(self, sentence: Sentence) -> Sentence:
        """The longest match first, but never across the edge of an entity. An unknown word is copied."""
        edges = {edge for span in sentence.spans for edge in span[:2]}
        source, words = sentence.tokens, []
        moved, start, covered = {0: 0}, 0, 0
        while start < len(source):
            end, translation = self._match(source, start, edges)
            words += _cased_like(source[start:end], translation.split()) if translation else [source[start]]
            covered += end - start if translation or not any(map(str.isalpha, source[start])) else 0
            moved[end], start = len(words), end
        spans = [span._replace(start=moved[span.start], end=moved[span.end], entity_id="") for span in sentence.spans]
        return Sentence(words, spans, sentence.doc_id, self.lang, sentence.id, coverage=covered / len(source))

    def _match(self, source: Sequence[str], start: int, edges: set[int]) -> tuple[int, str]:
        for end in range(min(len(source), start + self._longest), start, -1):
            if edges.isdisjoint(range(start + 1, end)) and (
                found := self._best.get(headword(" ".join(source[start:end])))
            ):
                return end, found
        return start + 1, ""


def _cased_like(source: Sequence[str], words: list[str]) -> list[str]:
    """Lexicons are lower-cased, and capitals are what a tagger goes by."""
    if len(source[0]) > 1 and source[0].isupper():
        return [word.upper() for word in words]
    capitals = len(words) if all(word[:1].isupper() for word in source) else int(source[0][:1].isupper())
    return [word[:1].upper() + word[1:] for word in words[:capitals]] + words[capitals:]
