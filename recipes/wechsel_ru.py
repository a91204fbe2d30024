"""Russian as the donor: iterative WECHSEL through six Slavic languages, beside the control and the default."""

from xlmr_transfer import TransferConfig
from xlmr_transfer.cli.recipes import run_recipe

settings = TransferConfig(
    donors=["slavicner:ru"],
    # From most to least training data. Belarusian has none: it is edited, with no epoch after it.
    recipients=["slavicner:pl,bg,cs,sl,uk", "be"],
    unlabelled=["ntrex"],
    methods=["joint", "wechsel", "guarded"],
    types=["PER", "LOC", "ORG"],
    development=["slavicner:bg,cs,pl,sl,uk", "uner:ru"],
    tests=[
        "wikiner-gold:bg,cs,pl,sl,uk,be",
        "slavicner:bg,cs,pl,sl,uk",
        "slavicner:bg,cs,pl,sl,uk@us_election_2020",
    ],
    output_dir="runs/wechsel_ru",
)

if __name__ == "__main__":
    run_recipe(settings)
