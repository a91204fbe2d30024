"""Label Studio's tasks, in its JSON and JSON-MIN exports, as plain records of text with entities."""

from collections.abc import Iterable, Iterator
from typing import Any

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.errors import UserError

# What JSON-MIN adds to a task's data.
_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
_UNLABELLED = "task that nobody has annotated, left out"
_SECOND = "further annotation of one task, left out"


def plain_records(records: Iterable[tuple[int, Any]], name: str, notes: Notes) -> Iterator[tuple[int, Any]]:
    """Each task with its first annotation, or the one marked as ground truth. Other records pass unchanged."""
    seen = set()
    for line, record in records:
        place = f"{name}:{line}"
        if not isinstance(record, dict):
            yield line, record
        elif isinstance(record.get("data"), dict) and "text" not in record:
            try:
                regions = _regions_of_task(record, place, notes)
            except (AttributeError, KeyError, TypeError):
                raise UserError(f"{place}: not a task as Label Studio exports it. Export the project again.") from None
            if regions is not None:
                yield line, _record(record["data"], regions, place, notes)
        elif "annotation_id" not in record or "annotator" not in record:
            yield line, record
        elif not record["annotation_id"]:
            notes.add(_UNLABELLED, place)
        elif (task := str(record.get("id", place))) in seen:
            notes.add(_SECOND, place)
        else:
            seen.add(task)
            items = (item for value in record.values() if isinstance(value, list) for item in value)
            data = {key: value for key, value in record.items() if key not in _BOOKKEEPING}
            yield line, _record(data, [item for item in items if _is_region(item)], place, notes)


def _is_region(value: Any) -> bool:
    return isinstance(value, dict) and "start" in value and "labels" in value


def _regions_of_task(task: dict[str, Any], place: str, notes: Notes) -> list[dict[str, Any]] | None:
    """Predictions count only in a file that is yet to be imported: an export has `annotations`, even if empty."""
    annotations = task.get("annotations", task.get("completions"))
    if annotations is None and (annotations := task.get("predictions", [])):
        notes.add("task with no annotation, read from its prediction", place)
    done = [annotation for annotation in annotations or () if not annotation.get("was_cancelled")]
    if not done:
        notes.add(_UNLABELLED, place)
        return None
    if len(done) > 1:
        notes.add(_SECOND, place, len(done) - 1)
    values = [result.get("value") for result in max(done, key=lambda item: bool(item.get("ground_truth")))["result"]]
    regions = list(filter(_is_region, values))
    if len(regions) < len(values):
        notes.add("relation, choice or note, left out", place, len(values) - len(regions))
    return regions


def _record(data: dict[str, Any], regions: list[dict[str, Any]], place: str, notes: Notes) -> dict[str, Any]:
    strings = {key: value for key, value in data.items() if isinstance(value, str)}
    if len(strings) == 1:
        strings["text"] = next(iter(strings.values()))
    entities = []
    for region in regions:
        labels = region["labels"] if isinstance(region["labels"], list) else [region["labels"]]
        if not labels:
            notes.add("span with no type, left out", place)
        entities += [region | {"label": label} for label in labels]
    return strings | {"entities": entities}
