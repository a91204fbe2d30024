import shutil
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest

from xlmr_transfer import Tagger

spacy = pytest.importorskip("spacy")
PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


@pytest.fixture
def nlp(lookup_model, tmp_path):
    ((name, entry_point),) = PROJECT["entry-points"]["spacy_factories"].items()
    resolve_name(entry_point)
    nlp = spacy.blank("xx")
    nlp.add_pipe(name, config={"model": str(shutil.copytree(lookup_model, tmp_path / "model"))})
    return nlp


def entities(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


def test_documents_get_their_entities_in_one_batch(nlp, monkeypatch):
    calls, probabilities = [], Tagger.probabilities
    monkeypatch.setattr(
        Tagger, "probabilities", lambda *given, **more: calls.append(1) or probabilities(*given, **more)
    )
    docs = list(nlp.pipe(["Anna Kowalska zna  Kraków.", "", "Warszawa"]))
    assert list(map(entities, docs)) == [[("Anna Kowalska", "PER"), ("Kraków", "LOC")], [], [("Warszawa", "LOC")]]
    assert len(calls) == 1 and 0.5 < docs[2].ents[0]._.score < 1


def test_two_entities_inside_one_token_give_one(nlp):
    doc = spacy.tokens.Doc(nlp.vocab, words=["Kraków/Anna"])
    assert entities(nlp(doc)) == [("Kraków/Anna", "LOC")]


def test_a_saved_pipeline_holds_its_model_and_can_be_saved_again(nlp, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "model")
    spacy.load(tmp_path / "pipeline").to_disk(tmp_path / "pipeline")
    assert entities(spacy.load(tmp_path / "pipeline")("Anna")) == [("Anna", "PER")]
