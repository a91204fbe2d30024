"""Which development data chooses the model, where a recipient has little or none of its own."""

from collections import Counter
from collections.abc import Iterable, Sequence

from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE
from xlmr_transfer.text.kinship import nearest_languages

# With fewer in a language's development data, one entity moves its F1 by more than methods differ.
_FEWEST_ENTITIES = 50


def stand_ins(recipients: Iterable[str], own: Sequence[Part], donors: Sequence[Part]) -> tuple[list[Part], list[str]]:
    """For each recipient, the parts of the nearest language that has enough; and a remark on each stand-in."""
    # Two corpora of unknown language need not be in the same one.
    offered = [(part.lang, part) for part in own]
    offered += [("the donors' language" if part.lang == UNKNOWN_LANGUAGE else part.lang, part) for part in donors]
    entities: Counter[str] = Counter()
    for lang, part in offered:
        entities[lang] += sum(len(sentence.spans) for sentence in part.sentences)
    enough = [lang for lang, count in entities.items() if count >= _FEWEST_ENTITIES] or list(entities)
    wanted, remarks = set(), []
    for lang in recipients:
        wanted.update(nearest := nearest_languages(lang, enough))
        if nearest and lang not in nearest:
            remarks.append(
                f"{lang} has {'too few' if lang in entities else 'no'} development labels, "
                f"so choices for it are made on the nearest that can stand in: {', '.join(nearest)}."
            )
    return [part for lang, part in offered if lang in wanted or not wanted], remarks
