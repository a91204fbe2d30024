"""Eight African languages from English labels alone. No label of theirs is trained on, or chooses anything."""

from xlmr_transfer import TransferConfig
from xlmr_transfer.cli.recipes import run_recipe

LANGUAGES = "ha,ig,ny,sn,sw,xh,yo,zu"

settings = TransferConfig(
    donors=["wikigold:en"],
    recipients=LANGUAGES.split(","),
    types=["PER", "LOC", "ORG"],
    # Translated news, whose English side is tagged by a model that has learnt CoNLL-2003.
    parallel=["mafand"],
    taggers=["dslim/bert-base-NER:en"],
    # The text of the training files, without its labels.
    unlabelled=[f"masakhaner:{LANGUAGES}"],
    tests=[f"masakhaner:{LANGUAGES}"],
    # Budgets for a CPU.
    donor_words=15_000,
    donor_epochs=1,
    parallel_sentences=900,
    unlabelled_words=10_000,
    development_words=2_000,
    test_words=4_000,
    output_dir="runs/masakhaner",
)

if __name__ == "__main__":
    run_recipe(settings)
