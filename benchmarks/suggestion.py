"""What `suggest` is worth: F1 on MasakhaNER after labelling the sentences that it picks, against random ones.

A pool is drawn from the training split, and its gold labels stand in for the person. `suggest` spends half the budget
of words in two rounds: it picks, MODEL is trained on all that has been picked, and the trained model picks again.
Random choice gets half the budget and the whole. MODEL is a tagger that has seen no label of these languages:

xlmr-transfer train --donors wikigold:en --types PER LOC ORG --donor-epochs 2 \\
    --model sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

Each finished point is added to the results file, and the same command goes on from there.

XLMR_TRANSFER_DATA=DIR python benchmarks/suggestion.py MODEL
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from xlmr_transfer import Tagger
from xlmr_transfer.corpora.loading import keep_types, open_corpus
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.rows import Sentence, count_words
from xlmr_transfer.corpora.sampling import sample
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.processes import tune_process
from xlmr_transfer.scoring.entities import entity_scores
from xlmr_transfer.taggers.suggestions import most_instructive
from xlmr_transfer.training.settings import TrainingSettings

ROUNDS = 2


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--corpus", default="masakhaner")
    parser.add_argument("--languages", nargs="+", default=["ha", "zu"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--budgets", nargs="+", type=int, default=[2400], help="in labelled words")
    parser.add_argument("--pool-words", type=int, default=8000)
    parser.add_argument("--scored-words", type=int, default=2500)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--learning-rate", type=float, default=1e-4)
    parser.add_argument("--batch-pieces", type=int, default=256)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "results" / "suggestion.json")
    return parser.parse_args()


class Learner:
    """One tagger, which every training sets back to the start."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.tagger = arguments, Tagger.from_pretrained(arguments.model)
        self._start = deepcopy(self.tagger.backend.state_dict())

    def trained_on(self, sentences: Sequence[Sentence], seed: int = 0) -> Tagger:
        from xlmr_transfer.training.loop import train

        self.tagger.backend.load_state_dict(self._start)
        if sentences:
            given = {name: getattr(self.arguments, name) for name in ("epochs", "learning_rate", "batch_pieces")}
            with TemporaryDirectory() as scratch:
                train(self.tagger.backend, sentences, TrainingSettings(seed=seed, **given), Path(scratch, "state"), "")
        return self.tagger


def up_to(words: int, sentences: Iterable[Sentence]) -> list[Sentence]:
    taken: list[Sentence] = []
    for sentence in sentences:
        # Stop at the total that is nearest to the budget.
        if count_words(taken) + len(sentence.tokens) / 2 > words:
            break
        taken.append(sentence)
    return taken


class Pool:
    def __init__(self, learner: Learner, sentences: list[Sentence], seed: int) -> None:
        self.learner, self.sentences, self.seed = learner, sentences, seed
        self.words = [sentence.tokens for sentence in sentences]
        self.first_look = cache(partial(self.look, []))

    def look(self, labelled: Sequence[Sentence]) -> list[np.ndarray]:
        return self.learner.trained_on(labelled, self.seed).probabilities(self.words)

    def choose(self, choice: str, words: int) -> list[Sentence]:
        if choice == "random":
            order = np.random.default_rng([self.seed, 1]).permutation(len(self.sentences))
            return up_to(words, (self.sentences[index] for index in order))
        labelled: list[Sentence] = []
        for round_ in range(1, ROUNDS + 1):
            probabilities = self.look(labelled) if labelled else self.first_look()
            order = most_instructive(self.words, probabilities, [row.tokens for row in labelled])
            left = words * round_ // ROUNDS - count_words(labelled)
            labelled += up_to(left, (self.sentences[index] for index in order))
        return labelled


def planned(arguments: argparse.Namespace, seed: int) -> Iterator[tuple[str, int]]:
    if seed == arguments.seeds[0]:
        yield "random", 0
    for budget in arguments.budgets:
        yield from [("random", budget // 2), ("random", budget), ("doubt", budget // 2)]


def mean_f1(points: Sequence[dict[str, Any]]) -> dict[str, dict[str, float]]:
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for point in points:
        for language in ("all", point["language"]):
            scores[language][f"{point['choice']}, {point['budget']} words"].append(point["f1"])
    return {language: {name: round(fmean(f1), 1) for name, f1 in row.items()} for language, row in scores.items()}


def main(arguments: argparse.Namespace) -> None:
    fixed = ("corpus", "pool_words", "scored_words", "epochs", "learning_rate", "batch_pieces")
    settings = {"model": "/".join(Path(arguments.model).parts[-2:])} | {key: vars(arguments)[key] for key in fixed}
    results = read_json(arguments.output) if arguments.output.exists() else {"settings": settings, "points": []}
    if results["settings"] != settings:
        raise SystemExit(f"{arguments.output} was made with {results['settings']}. Give --output another name.")
    points, learner = results["points"], Learner(arguments)
    corpora = {language: open_corpus(CorpusName(arguments.corpus, language)) for language in arguments.languages}
    for seed in arguments.seeds:
        for language, corpus in corpora.items():
            drawn = sample(corpus.split("train"), arguments.pool_words, seed)
            pool = Pool(learner, keep_types(drawn, learner.tagger.types), seed)
            scored = keep_types(sample(corpus.split("validation"), arguments.scored_words, 0), learner.tagger.types)
            for choice, budget in planned(arguments, seed):
                point = {"language": language, "seed": seed, "choice": choice, "budget": budget}
                if any(point.items() <= done.items() for done in points):
                    continue
                labelled = pool.choose(choice, budget)
                tags = learner.trained_on(labelled, seed).tag_words([row.tokens for row in scored])
                f1 = round(100 * entity_scores([row.tags for row in scored], tags)["f1"], 2)
                entities = sum(len(row.spans) for row in labelled)
                points.append(point | {"words": count_words(labelled), "entities": entities, "f1": f1})
                write_json(arguments.output, {"settings": settings, "mean_f1": mean_f1(points), "points": points})
                print(json.dumps(points[-1]), flush=True)
    print(json.dumps(mean_f1(points), indent=1))


if __name__ == "__main__":
    tune_process()
    main(parse_arguments())
