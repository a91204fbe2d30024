"""An error analysis as text."""

from collections.abc import Mapping
from typing import Any

from xlmr_transfer.scoring.error_types import KINDS
from xlmr_transfer.scoring.results import markdown


def error_tables(analysis: Mapping[str, Any], examples: int) -> str:
    models = list(analysis["kinds"])
    kinds = [["model", "type", *KINDS]]
    for model, types in analysis["kinds"].items():
        totals = {kind: sum(counts[kind] for counts in types.values()) for kind in KINDS}
        kinds += [[model, type_, *map(str, counts.values())] for type_, counts in [*types.items(), ("all", totals)]]
    slices = [["recall on", "entities", *models]]
    for name, counts in analysis["slices"].items():
        recalls = (f"{100 * found / counts['support']:.1f}" for found in counts["found"].values())
        slices.append([name, str(counts["support"]), *recalls])
    parts = [markdown(kinds), *([markdown(slices)] if analysis["slices"] else [])]
    for model, sentences in analysis["only_right"].items():
        parts.append(f"Sentences that only {model} gets right: {len(sentences):,}")
        for sentence in sentences[: max(0, examples)]:
            wrong = [text for other, text in sentence["predicted"].items() if other != model]
            parts.append(
                "\n".join([f"  right: {sentence['predicted'][model]}", *(f"  wrong: {text}" for text in wrong)])
            )
    return "\n\n".join(parts)
