"""Which line ends only wrap a paragraph, as in e-mail and text copied from a PDF."""

from collections.abc import Iterator

import regex

# Shorter lines are names in a list or headings, and longer ones are whole paragraphs.
_NARROWEST, _WIDEST = 20, 132
# In proportional type, full lines differ in their number of characters.
_FULL = 0.8
_ITEM = regex.compile(r"\s*([\p{Pd}\p{So}*+•‣⁃·>]|\(?(\d{1,3}|\p{Ll})[.)])\s")
_SET_APART = regex.compile(r"^\s*#|\S *\t|\||://\S*$")  # a heading in Markdown, a row of a table, or a link
_STOP = regex.compile(r"\p{Sentence_Terminal}")


def wraps(text: str) -> set[int]:
    """The index of each such line feed.

    A line is wrapped if the next one's first word would not have fitted on it, and if a stop ends what they began.
    """
    found = set()
    following, width_below, reaches_stop = "", 0, False
    for end, line in _lines_backwards(text):
        width = max(len(line), width_below)
        is_wrapped = reaches_stop and width <= _WIDEST and _runs_on(line, following, width)
        if is_wrapped:
            found.add(end)
        following, width_below = line, width if is_wrapped else len(line)
        reaches_stop = is_wrapped or bool(_STOP.search(line))
    return found


def _lines_backwards(text: str) -> Iterator[tuple[int, str]]:
    end = len(text)
    while end >= 0:
        start = text.rfind("\n", 0, end) + 1
        yield end, text[start : min(end, start + 2 * _WIDEST)].rstrip()
        end = start - 1


def _runs_on(line: str, following: str, width: int) -> bool:
    if len(line) < _NARROWEST or len(line) + 1 + len(following.split(maxsplit=1)[0]) <= _FULL * width:
        return False
    is_heading = line.istitle() or line.isupper() or _SET_APART.search(line)
    ends_item = _ITEM.match(line) and not following[0].isspace()  # a wrapped item goes on indented
    return not (is_heading or ends_item or _ITEM.match(following))
