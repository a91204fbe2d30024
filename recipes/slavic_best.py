"""The best Slavic tagger that two CPU cores allow: all the donors at once, and no Belarusian label."""

from xlmr_transfer import TransferConfig
from xlmr_transfer.cli.recipes import run_recipe

settings = TransferConfig(
    donors=[
        "slavicner:bg,cs,pl,ru,sl,uk",  # news
        *["wikineural:pl,ru@validation", "wikigold:en@all"],  # Wikipedia
        *["lang-uk:uk", "cnec:cs", "ssj500k:sl"],  # many genres
    ],
    recipients=["be"],
    types=["PER", "LOC", "ORG"],
    # Budgets for a CPU, spent on new text and not on repeats.
    donor_words=24_000,
    donor_epochs=1,
    development_words=4_000,
    test_words=4_000,
    development=["slavicner:bg,cs,ru,sl,uk", "uner:ru", "lang-uk:uk", "cnec:cs", "ssj500k:sl"],
    tests=[
        "wikiner-gold:bg,cs,ru,sl,uk,be",
        "slavicner:bg,cs,ru,sl,uk",
        "slavicner:bg,cs,ru,sl,uk@us_election_2020",
    ],
    output_dir="runs/slavic_best",
)

if __name__ == "__main__":
    run_recipe(settings)
