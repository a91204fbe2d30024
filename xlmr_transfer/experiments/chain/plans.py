"""The plan of a model: the chain of stages that makes it.

A plan's key is known before any work is done, so only what is missing gets built, and arms that
begin alike share their first stages.
"""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file

from xlmr_transfer.corpora.parts import digest
from xlmr_transfer.corpora.rows import Sentence, count_words
from xlmr_transfer.corpora.type_map import TypeMap
from xlmr_transfer.devices import resolve_precision
from xlmr_transfer.experiments.chain.stages import WEIGHTS_FILE, Stages, stage_key
from xlmr_transfer.experiments.settings.distillation import DistilConfig
from xlmr_transfer.experiments.settings.run import RunConfig
from xlmr_transfer.files import write_json
from xlmr_transfer.hub.ancestry import mark, read_learnt
from xlmr_transfer.hub.model_card import Base
from xlmr_transfer.hub.model_files import EDITS_FILE, labels_in, read_config, revision
from xlmr_transfer.processes import is_main_process
from xlmr_transfer.surgery.edits import Edit, apply_edits, load_edits, save_edits
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.taggers.network import Network
from xlmr_transfer.taggers.opening import open_backend
from xlmr_transfer.taggers.trimming import trimmed
from xlmr_transfer.text.spans import label_names
from xlmr_transfer.training.checkpoints import load_weights, trainable
from xlmr_transfer.training.freezing import frozen_layers, start_learning
from xlmr_transfer.training.loop import train
from xlmr_transfer.training.plan import batch_range
from xlmr_transfer.training.settings import TrainingSettings

logger = logging.getLogger(__name__)

LOG_FILE = "log.json"

# Given the rows that are set already: the edits, and anything that the run should say about them.
Choose = Callable[[set[int]], tuple[list[Edit], str]]


class Plan(ABC):
    labels: list[str]
    folds: Sequence["Plan"] = ()  # the same plan, made without each fold of cross-validation

    def __init__(self, stages: Stages, key: str, parents: Sequence["Plan"] = ()) -> None:
        self.stages, self.key, self.parents = stages, key, parents
        if parents:
            self.labels = parents[0].labels

    @abstractmethod
    def build(self) -> Network:
        """A network of its own, from the cache where possible."""

    def untrained(self) -> Network:
        """The network with its edits but without its training: all that stored weights leave out."""
        return self.parents[0].untrained() if self.parents else self.build()

    def base(self) -> Base:
        return self.parents[0].base()

    def stored(self) -> list["Plan"]:
        """The models whose stored weights are enough to build this one."""
        return [model for parent in self.parents for model in parent.stored()]

    def reader(self, lang: str) -> "Plan":
        """The model that tags this language."""
        return self

    def fold(self, number: int) -> "Plan":
        return self.folds[number]

    def edits(self) -> list[Edit]:
        return self.parents[0].edits() if self.parents else []

    def lineage(self) -> list["Plan"]:
        """Every model that this one comes from, each once, ending with itself."""
        ancestors = [model for parent in self.parents for model in parent.lineage()]
        return list({model.key: model for model in [*ancestors, self]}.values())

    def learnt(self) -> set[str]:
        """The marks of all the labelled sentences that it, or the model that it starts from, is trained on."""
        start = self.base().name
        rows = (row for plan in self.lineage() if isinstance(plan, Trained) for row in plan.sentences)
        return {*(mark(row) for row in rows if not row.is_guess), *(read_learnt(start) if start else ())}


class Pretrained(Plan):
    def __init__(self, stages: Stages, config: RunConfig, types: Sequence[str]) -> None:
        self.name, self.labels, self.seed = config.model, label_names(types), config.seed
        self.precision = resolve_precision(config.precision)
        self.rename = TypeMap(config.map_types).rename_tag
        renamed = [self.rename(label) for label in labels_in(read_config(self.name))]
        super().__init__(
            stages, stage_key("start", revision(self.name), self.labels, renamed, self.seed, self.precision)
        )

    def build(self) -> Network:
        network = EncoderNetwork.with_head(self.name, self.labels, self.seed, self.rename)
        network.precision = self.precision
        return network

    def base(self) -> Base:
        return Base("encoder", self.name)


class Finished(Plan):
    """A tagger that was trained elsewhere, with its types renamed as the run's corpora's are."""

    def __init__(self, stages: Stages, config: RunConfig, name: str) -> None:
        self.name, self.precision = name, resolve_precision(config.precision)
        self.labels = list(map(TypeMap(config.map_types).rename_tag, labels_in(read_config(name))))
        super().__init__(stages, stage_key("start", revision(name), self.labels, self.precision))

    def build(self) -> Network:
        backend: Any = open_backend(self.name, self.precision)
        backend.relabel(self.labels)
        return backend

    def base(self) -> Base:
        return Base("finished", self.name)


class Shallow(Plan):
    """The first layers of a pretrained encoder, with only the pieces that the languages of a text need."""

    def __init__(self, stages: Stages, config: DistilConfig, types: Sequence[str], text: Sequence[Sentence]) -> None:
        self.config, self.labels, self.text = config, label_names(types), text
        self.precision = resolve_precision(config.precision)
        shape = revision(config.student), config.layers, config.vocabulary, self.labels
        super().__init__(stages, stage_key("start", shape, digest(text), config.seed, self.precision))

    def build(self) -> Network:
        config = self.config
        whole = EncoderNetwork.with_head(config.student, self.labels, config.seed, num_hidden_layers=config.layers)
        network = trimmed(whole, [row.tokens for row in self.text], config.vocabulary)
        network.precision = self.precision
        return network

    def base(self) -> Base:
        return Base("encoder", self.config.student)


class PerLanguage(Plan):
    """A model of its own for each of some languages. It can be scored, but not handed over."""

    def __init__(self, others: Plan, models: Mapping[str, Plan]) -> None:
        keys = {lang: model.key for lang, model in models.items()}
        super().__init__(others.stages, stage_key("start", others.key, keys), [others, *models.values()])
        self.models = models

    def reader(self, lang: str) -> Plan:
        return self.models.get(lang, self.parents[0])

    def build(self) -> Network:
        raise TypeError("only the `reader` of a language can be built")


class Anchored(Plan):
    """A trained model, with its encoder drawn part of the way back to the one that it started from."""

    def __init__(self, trained: Plan, share: float) -> None:
        self.share = share
        super().__init__(trained.stages, stage_key("anchor", trained.key, self.share), [trained, trained.parents[0]])

    def build(self) -> Network:
        network, start = (parent.build() for parent in self.parents)
        encoders = (item.model.base_model.parameters() for item in (network, start))
        for weight, before in zip(*encoders, strict=True):
            weight.data.lerp_(before.data, self.share)
        return network


class Edited(Plan):
    def __init__(self, parent: Plan, title: str, identity: Any, choose: Choose) -> None:
        """`identity` is all that the answer of `choose` depends on, but for the parent."""
        super().__init__(parent.stages, stage_key("edit", parent.key, identity), [parent])
        self.title, self._choose = title, choose

    def _own_edits(self) -> list[Edit]:
        earlier = {edit.row for edit in self.parents[0].edits()} if not self.stages.has(self.key) else set()

        def fill(folder: Path) -> None:
            edits, remark = self._choose(earlier)
            save_edits(edits, folder / EDITS_FILE)
            write_json(
                folder / LOG_FILE, {"title": self.title, "edits": len(edits)} | ({"remark": remark} if remark else {})
            )

        return load_edits(self.stages.ensure(self.key, fill) / EDITS_FILE)

    def _edit(self, network: Network) -> Network:
        apply_edits(network.model.get_input_embeddings().weight, self._own_edits())
        return network

    def build(self) -> Network:
        return self._edit(self.parents[0].build())

    def untrained(self) -> Network:
        return self._edit(self.parents[0].untrained())

    def edits(self) -> list[Edit]:
        return self.parents[0].edits() + self._own_edits()


class Trained(Plan):
    """Its stage has all the weights but the frozen ones."""

    def __init__(self, parent: Plan, title: str, sentences: Sequence[Sentence], settings: TrainingSettings) -> None:
        identity = asdict(settings) | {"batch_pieces": settings.batch_pieces or batch_range()}
        super().__init__(parent.stages, stage_key("train", parent.key, digest(sentences), identity), [parent])
        self.title, self.sentences, self.settings = title, sentences, settings

    def stored(self) -> list[Plan]:
        return [self]

    def build(self) -> Network:
        if self.stages.has(self.key, WEIGHTS_FILE):
            network = self.untrained()
            load_weights(network, load_file(self.stages.path(self.key) / WEIGHTS_FILE))
            return network
        if self.stages.has(self.key):
            logger.info(
                "these weights were dropped to save space, and are made again; their scores are the first run's"
            )
        network, log = self._make()

        # What an earlier stage trained is in no other place that `build` reads.
        stages = [plan for plan in self.lineage() if isinstance(plan, Trained)]
        frozen = min(frozen_layers(network, plan.sentences, plan.settings) for plan in stages)
        start_learning(network, frozen, any(plan.settings.train_embeddings for plan in stages))
        network.eval()

        def fill(folder: Path) -> None:
            save_file(trainable(network), folder / WEIGHTS_FILE)
            write_json(folder / LOG_FILE, log)

        self.stages.write(self.key, fill)
        if is_main_process():
            self.stages.checkpoint(self.key).unlink(missing_ok=True)
        return network

    def _make(self) -> tuple[Network, dict[str, Any]]:
        network, checkpoint = self.parents[0].build(), self.stages.checkpoint(self.key)
        started = time.monotonic()
        losses = train(network, self.sentences, self.settings, checkpoint, self.title, track=self.stages.track)
        log = {"title": self.title, "words": count_words(self.sentences), "epochs": self.settings.epochs}
        return network, log | {"seconds": round(time.monotonic() - started), "losses": losses}
