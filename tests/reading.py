"""Reading a corpus in a test."""

from xlmr_transfer.corpora.loading import open_corpus
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.settings import ReadOptions


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def opened(source, **options):
    return open_corpus(CorpusName.parse(source), ReadOptions(**options))


def pairs(corpus):
    """Each sentence as `word/TAG word ...`, with O left out."""
    return [
        " ".join(word if tag == "O" else f"{word}/{tag}" for word, tag in zip(row.tokens, row.tags, strict=True))
        for row in corpus.split("all")
    ]
