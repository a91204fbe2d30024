import json
import random
import subprocess
import sys

import pytest
from seqscore.conll import LineSpec, ingest_conll_file
from seqscore.scoring import compute_scores

from tests.lookup import lookup_network
from tests.reading import write
from xlmr_transfer import load_corpus

GOLD = "Anna B-PER\nKowalska I-PER\nzna O\nKraków B-LOC\n. O\n\nOrlen B-ORG\nśpi O\n"


def scores(command, *arguments):
    status, output, errors = command("score", *arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


@pytest.mark.parametrize(("to", "name"), [("jsonl", "a.jsonl"), ("parquet", "a.parquet"), ("parquet", "folder")])
def test_a_converted_corpus_loads_back_unchanged(command, tmp_path, to, name):
    assert command("convert", "starter:pl,be", "--to", to, "-o", tmp_path / name)[0] == 0
    back, original = load_corpus(f"{tmp_path / name}:be"), load_corpus("starter:be")
    assert {split: rows.to_list() for split, rows in back.items()} == {
        split: rows.to_list() for split, rows in original.items()
    }


def test_convert_prints_iob2_and_never_replaces_its_input(command, tmp_path):
    path = write(tmp_path, {"a.csv": "word;tag\nJan;PER\nNowak;PER\n"}) / "a.csv"
    assert command("convert", path, "--to", "conll")[:2] == (0, "Jan\tB-PER\nNowak\tI-PER\n\n")
    assert command("convert", path, "--to", "conll", "-o", path)[0] == 1
    assert path.read_text().startswith("word;tag")


@pytest.mark.parametrize("seed", range(5))
def test_entity_scores_agree_with_seqscore(command, tmp_path, seed):
    draw = random.Random(seed)
    lengths = [draw.randint(1, 9) for _ in range(60)]
    tags = ["O", "O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG"]
    files = {
        name: "".join("".join(f"w{n} {draw.choice(tags)}\n" for n in range(length)) + "\n" for length in lengths)
        for name in ("gold", "predicted")
    }
    ours = scores(command, write(tmp_path, files) / "gold", tmp_path / "predicted")
    options = {"allow_comment_lines": False, "repair": "conlleval", "ignore_document_boundaries": False, "quiet": True}
    gold, predicted = (ingest_conll_file(tmp_path / name, "BIO", "utf-8", LineSpec(0, 1), **options) for name in files)
    theirs, _ = compute_scores(predicted, gold)
    assert (ours["precision"], ours["recall"], ours["f1"]) == pytest.approx(
        (theirs.precision, theirs.recall, theirs.f1)
    )
    assert ours["types"]["LOC"]["f1"] == pytest.approx(theirs.type_scores["LOC"].f1) != 0


def test_the_output_of_tag_is_scored_whatever_its_words_and_sentences(command, tmp_path):
    lookup_network().save(tmp_path / "model")
    write(tmp_path, {"gold": GOLD, "text": "Anna Kowalska zna Kraków.Orlen śpi\n"})
    command("tag", tmp_path / "model", tmp_path / "text", "-o", tmp_path / "predicted")
    scored = scores(command, tmp_path / "gold", tmp_path / "predicted")
    assert (scored["precision"], scored["recall"]) == pytest.approx((1, 2 / 3))
    assert (
        json.loads(
            command("evaluate", tmp_path / "model", tmp_path / "gold", "--json", "--types", "PER", "LOC", "ORG")[1]
        )
        == scored
    )


@pytest.mark.parametrize(
    ("predicted", "message"),
    [(GOLD.replace("śpi", "gra"), "'śpi' in the sentence at gold:7 and 'gra'"), (GOLD.split("\n\n")[0], "the end")],
)
def test_another_text_is_not_scored(command, tmp_path, predicted, message):
    write(tmp_path, {"gold": GOLD, "predicted": predicted})
    status, _, errors = command("score", tmp_path / "gold", tmp_path / "predicted")
    assert status == 1 and message in errors


def test_the_bsnlp_scores_are_those_of_the_official_evaluator(command, real_data):
    folders = real_data / "bsnlp/asia_bibi", real_data / "bsnlp-scores/system-output/asia_bibi"
    scored = scores(command, *folders, "--metric", "bsnlp")
    assert {variant: round(row["f1"], 5) for variant, row in scored.items()} == {
        "strict": 0.94993,
        "relaxed_exact": 0.94460,
        "relaxed_partial": 0.97198,
    }


def test_tag_answers_the_shared_task_and_an_unanswered_document_is_missed(command, tmp_path):
    lookup_network().save(tmp_path / "model")
    listing = "1\nAnna Kowalska\tx\tPER\ta\nAnny\tx\tPER\ta\nStary Kraków\tx\tLOC\tb\n"
    files = {"raw/pl/a": "1\npl\n\n\nAnna Kowalska zna Kraków", "annotated/pl/a": listing, "annotated/cs/a": listing}
    task = write(tmp_path / "task", files)
    command("tag", tmp_path / "model", task / "raw", "--format", "bsnlp", "-o", tmp_path / "out")
    _, output, errors = command("score", task, tmp_path / "out", "--metric", "bsnlp", "--json")
    assert "1 × gold document that the system has no file for" in errors
    assert [(row["precision"], row["recall"]) for row in json.loads(output).values()] == [
        (1 / 2, 1 / 6),
        (1 / 2, 1 / 4),
        (1, 1 / 2),
    ]


def test_check_convert_and_score_never_import_torch(tmp_path):
    program = (
        "import sys; from xlmr_transfer.cli.main import main\n"
        "main(['check', 'gold']); main(['score', 'gold', 'gold'])\n"
        "main(['convert', 'gold', '--to=parquet', '-o=out'])\n"
        "assert 'torch' not in sys.modules"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=write(tmp_path, {"gold": GOLD}), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_gold_is_never_scored_against_its_own_copy_in_a_conlleval_file(command, tmp_path):
    write(tmp_path, {"gold": "Anna B-PER\ni O\nJan B-PER\n", "out": "Anna B-PER B-PER\ni O O\nJan B-PER O\n"})
    status, _, error = command("score", tmp_path / "gold", tmp_path / "out")
    assert status == 1 and "--predicted-column" in error
    _, output, _ = command("score", tmp_path / "gold", tmp_path / "out", "--predicted-column", 3, "--json")
    assert json.loads(output)["recall"] == 0.5


@pytest.mark.parametrize("outside", ["O", "0"])
@pytest.mark.parametrize("flags", [[], ["--tag-column", 2]])
def test_one_file_of_gold_and_predicted_tags_is_never_scored_100_unasked(command, tmp_path, outside, flags):
    path = write(tmp_path, {"out": f"Ewa B-PER {outside}\nśpi O {outside}\n"}) / "out"
    status, _, error = command("score", path, path, *flags)
    assert status == 1 and "column 2" in error and "column 3" in error and "--predicted-column" in error
    scored = scores(command, path, path, "--predicted-column", 3, *flags)
    assert (scored["f1"], scored["support"]) == (0, 1)
    assert "left out" not in command("score", path, path, "--predicted-column", 3, *flags)[2]


@pytest.mark.parametrize(
    "content",
    [
        "word,y_pred,y\nEwa,B-PER,B-PER\ni,O,O\nJan,O,B-PER\n",
        '{"tokens": ["Ewa", "Jan"], "ner_tags": ["B-PER", "B-PER"], "predictions": ["B-PER", "O"]}',
    ],
)
def test_a_header_or_a_key_says_which_tags_are_predicted(command, tmp_path, content):
    path = write(tmp_path, {"out": content}) / "out"
    scored = scores(command, path, path)
    assert (scored["precision"], scored["recall"]) == (1, 0.5)


@pytest.mark.parametrize(("source", "output"), [("a.ann", "a.txt"), ("", "a.ann"), ("", "all.jsonl")])
def test_convert_writes_nothing_among_its_input(command, tmp_path, source, output):
    files = {"a.txt": "Anna śpi", "a.ann": "T1\tPER 0 4\tAnna\n"}
    status, _, error = command("convert", write(tmp_path, files) / source, "--to", "jsonl", "-o", tmp_path / output)
    assert status == 1 and "is also the input" in error
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
