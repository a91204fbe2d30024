"""Each flag of a run does what its help says."""

import json
from dataclasses import replace

import pytest

from tests.lookup import lookup_network
from tests.planning import arms_of
from tests.reading import write
from tests.tiny import tiny_settings
from xlmr_transfer import ProjectionConfig, TransferConfig, load_corpus, project, train_on_projection
from xlmr_transfer.corpora.rows import count_words
from xlmr_transfer.experiments.data.projection import ProjectionData


@pytest.fixture
def config(tiny_encoder, tmp_path):
    return TransferConfig(**tiny_settings(tiny_encoder, tmp_path / "run", donor_epochs=1, aligner_model=tiny_encoder))


def test_the_recipients_rates_are_a_share_of_the_donors(config):
    settings = arms_of(config, recipient_rate_share=0.5)["control"].settings
    assert settings.peak_rates(frozen=0, hidden_size=768) == (2.5e-3, 2.5e-3)


@pytest.mark.parametrize(
    ("changes", "pieces"),
    [({}, {"▁в", "▁за"}), ({"cognate_count": 10}, {"▁в"}), ({"cognate_cosine": 0.99}, set())],
)
def test_cognates_are_filtered_by_count_and_by_cosine(config, tmp_path, changes, pieces):
    lexicon = f"{write(tmp_path, {'words.tsv': 'w в' + chr(10) + 'za за' + chr(10)}) / 'words.tsv'}:pl-ru"
    arms = arms_of(config, methods=["cognates"], recipients=["starter:ru"], lexicons=[lexicon], **changes)
    assert {edit.piece for edit in arms["cognates"].edits() if edit.piece.islower()} == pieces


def test_only_the_first_words_of_a_vector_file_are_read(config, tmp_path):
    write(tmp_path, {"pl.vec": "2 2\nw 1 0\nna 0 1\n", "ru.vec": "2 2\nв 1 0\nна 0 1\n"})
    changes = {"recipients": ["starter:ru"], "vectors": str(tmp_path / "{lang}.vec"), "aligned_vectors": True}
    for words, has_second in [(1, False), (2, True)]:
        pieces = {edit.piece for edit in arms_of(config, vector_words=words, **changes)["wechsel"].edits()}
        assert "▁в" in pieces and ("▁на" in pieces) == has_second


def test_word_budgets_cut_the_sources_and_the_projected_text(config):
    (source,) = ProjectionData(ProjectionConfig(sources=["starter:pl"], source_words=100)).sources
    changes = {"methods": ["projection"], "recipients": ["be"], "parallel": ["starter"], "parallel_sentences": 30}
    projected = arms_of(config, projected_words=100, **changes)["projection"]
    assert 100 <= count_words(source.sentences) < 130 and 100 <= count_words(projected.sentences) < 130


@pytest.fixture
def projection(tmp_path):
    """Polish and Slovak disagree on the first sentence, and only the last, the best linked, has no name."""
    files = {
        "text.cs": "A x\nB x\nc\n",
        "text.pl": "Anna\nKraków\ni\n",
        "text.sk": "i\nKraków\ni\n",
        "links": "0-0\n" * 3,
    }
    lookup_network().save(write(tmp_path, files) / "tagger")
    return ProjectionConfig(
        target="cs",
        parallel=[str(tmp_path / "text")],
        taggers=[f"{tmp_path / 'tagger'}:pl,sk"],
        links=[f"{tmp_path / 'links'}:pl,sk"],
        pretokenized=True,
        source_order="f1",
        source_count=1,
        output_dir=str(tmp_path / "run"),
    )


def test_the_order_and_the_count_of_sources_decide_who_votes(projection):
    def first_ballot(**changes):
        return round(load_corpus(project(replace(projection, **changes)))["train"][0]["ballots"][0][0], 1)

    projection = replace(projection, repair=False)
    assert (first_ballot(), first_ballot(source_count=2)) == (0.0, 0.5)
    assert {first_ballot(source_order="random", seed=seed) for seed in range(4)} == {0.0, 0.9}


@pytest.mark.parametrize(("in_proportion", "kept"), [(True, "cs-1"), (False, "cs-3")])
def test_sentences_with_entities_keep_their_share(projection, in_proportion, kept):
    folder = project(replace(projection, keep_sentences=1, keep_proportion=in_proportion))
    assert load_corpus(folder)["train"]["id"][:] == [kept]


@pytest.mark.parametrize(("as_io", "f1"), [(True, 1), (False, 0)])
def test_io_scores_join_neighbours_and_the_bilstm_takes_its_shape_from_the_flags(projection, tmp_path, as_io, f1):
    gold = write(tmp_path, {"gold": "Kraków B-LOC\nWarszawa I-LOC\n"}) / "gold"
    shape = {"bilstm_vectors": "fasttext", "bilstm_vocabulary": 2, "bilstm_case": False, "bilstm_size": 4}
    changes = {"methods": ["bilstm"], "arm": "bilstm", "development": [f"{gold}:pl"], "score_as_io": as_io}
    run = train_on_projection(replace(projection, **shape, **changes))
    saved = json.loads((run.folder / "bilstm/config.json").read_text())
    assert (run.results.selection["control"], saved["vocab_size"], saved["case_feature"]) == (f1, 2, False)
