"""The projection paper's Table 2 and Figures 2 to 4, with news where it had Europarl and the Bible for Watchtower."""

from xlmr_transfer import ProjectionStudyConfig
from xlmr_transfer.cli.recipes import run_recipe

settings = ProjectionStudyConfig(
    targets=["cs", "sl", "pl"],
    parallel=["ntrex", "opus:bible-uedin"],
    sources=["wikigold:en@all", "wikineural:de,es@validation", "slavicner:bg,pl,ru"],
    map_types=["per-loc-org"],
    score_as_io=True,
    development=["slavicner:cs,sl,pl"],
    tests=["bsnlp-2017:cs,sl,pl"],
    output_dir="runs/projection_study",
)

if __name__ == "__main__":
    run_recipe(settings)
