"""XLM-R trained on labels projected into Czech, beside zero-shot transfer from the same sources."""

from xlmr_transfer import ProjectionConfig
from xlmr_transfer.cli.recipes import run_recipe

settings = ProjectionConfig(
    target="cs",
    parallel=["wmt-news"],
    sources=["wikigold:en@all", "wikineural:de,es@validation"],
    map_types=["per-loc-org"],
    score_as_io=True,
    development=["slavicner:pl"],  # no Czech label takes part in any choice
    tests=["bsnlp-2017:cs"],
    methods=["xlmr"],
    output_dir="runs/project_xlmr",
)

if __name__ == "__main__":
    run_recipe(settings)
