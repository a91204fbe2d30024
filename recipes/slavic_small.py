"""A small, fast student of the best Slavic tagger. Run `slavic_best.py` first, or name another teacher with --model."""

from xlmr_transfer import DistilConfig
from xlmr_transfer.cli.recipes import run_recipe

settings = DistilConfig(
    model="runs/slavic_best/best",
    # Only the text of these corpora is read. Belarusian comes from NTREX.
    unlabelled=[
        *["slavicner:bg,cs,pl,ru,sl,uk", "nerel:ru", "wmt-news:cs,ru", "ntrex:be,bg,cs,pl,ru,sl,uk"],  # news
        *["wikineural:pl,ru@validation", "wikineural:pl,ru@test"],  # Wikipedia
        *["lang-uk:uk", "cnec:cs", "ssj500k:sl"],  # many genres
    ],
    # Budgets for a CPU.
    unlabelled_words=60_000,
    epochs=2,
    development_words=4_000,
    test_words=4_000,
    development=["slavicner:bg,cs,ru,sl,uk", "uner:ru"],
    tests=["wikiner-gold:bg,cs,ru,sl,uk,be", "slavicner:bg,cs,ru,sl,uk"],
    output_dir="runs/slavic_small",
)

if __name__ == "__main__":
    run_recipe(settings)
