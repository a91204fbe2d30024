"""The embedding paper's Tables 3 and 4: every method from Polish and from Russian, beside the published figures."""

from xlmr_transfer import SurgeryStudyConfig
from xlmr_transfer.cli.recipes import run_recipe

settings = SurgeryStudyConfig(
    donors=["slavicner:pl,ru"],
    recipients=["slavicner:pl,bg,cs,ru,sl,uk", "be"],
    unlabelled=["ntrex"],
    lexicons=["panslav"],
    methods=["baseline", "cognates", "wechsel-k3", "wechsel-k5", "wechsel-k7", "guarded", "random"],
    types=["PER", "LOC", "ORG"],
    development=["slavicner:bg,cs,pl,ru,sl,uk", "uner:ru"],
    tests=["wikiner-gold:bg,cs,pl,ru,sl,uk,be", "slavicner:bg,cs,pl,ru,sl,uk"],
    output_dir="runs/surgery_study",
)

if __name__ == "__main__":
    run_recipe(settings)
