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
        parts += [_readings(row["predicted"][model], row["predicted"]) for row in sentences[: max(0, examples)]]
    wrong = analysis["all_wrong"]
    parts.append(f"Sentences that {'no model gets' if len(models) > 1 else 'it does not get'} right: {len(wrong):,}")
    parts += [_readings(row["gold"], row["predicted"]) for row in wrong[: max(0, examples)]]
    return "\n\n".join(parts)


def _readings(right: str, predicted: Mapping[str, str]) -> str:
    return "\n".join([f"  right: {right}", *(f"  wrong: {text}" for text in predicted.values() if text != right)])
