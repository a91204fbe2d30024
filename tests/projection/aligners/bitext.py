"""Parallel text whose true links are known."""

import random

import pyarrow as pa


def column(rows, chunk_rows=7):
    chunks = [rows[start : start + chunk_rows] for start in range(0, len(rows), chunk_rows)]
    return pa.chunked_array(chunks, pa.list_(pa.string()))


def align(aligner, pairs):
    return list(aligner.align(column([source for source, _ in pairs]), column([target for _, target in pairs])))


def ends(links):
    return [link[:2] for link in links]


def rotated_pairs(count):
    """Word for word, but the first source word is translated last."""
    generator = random.Random(0)
    sentences = [generator.sample(range(30), generator.randint(3, 8)) for _ in range(count)]
    return [([f"s{word}" for word in words], [f"t{word}" for word in words[1:] + words[:1]]) for words in sentences]


def rotated_links(length):
    return [(index, (index - 1) % length) for index in range(length)]
