import pyarrow.parquet as pq
import pytest
import torch

from xlmr_transfer.errors import UserError
from xlmr_transfer.surgery.edits import Edit, apply_edits, load_edits, save_edits

EDITS = [Edit("be", "▁ў", 0, ["▁w"], [1], [1.0]), Edit("no", "▁w", 1, ["▁ў", "NULL"], [0, 2], [1 / 3, 2 / 3])]


@pytest.mark.parametrize("edits", [EDITS, EDITS[::-1]])
def test_edits_read_the_rows_as_they_were_before_any_edit(edits):
    embeddings = torch.nn.Parameter(torch.tensor([[3.0, 0], [5, 7], [0, 6]]))
    apply_edits(embeddings, edits)
    torch.testing.assert_close(embeddings.data, torch.tensor([[5.0, 7], [1, 4], [0, 6]]))


@pytest.mark.parametrize("edits", [EDITS, []])
def test_edits_come_back_from_parquet_unchanged(edits, tmp_path):
    save_edits(edits, tmp_path / "edits.parquet")
    assert load_edits(tmp_path / "edits.parquet") == edits


@pytest.mark.parametrize("metadata", [None, {"xlmr_transfer.edits": "2"}])
def test_a_table_of_another_format_is_refused(metadata, tmp_path):
    path = tmp_path / "edits.parquet"
    save_edits(EDITS, path)
    pq.write_table(pq.read_table(path).replace_schema_metadata(metadata), path)
    with pytest.raises(UserError, match="no table of edits of format 1"):
        load_edits(path)
