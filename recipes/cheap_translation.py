"""Dutch by cheap translation, beside projection and the inverted-index tagger."""

from xlmr_transfer import ProjectionConfig
from xlmr_transfer.cli.recipes import run_recipe

settings = ProjectionConfig(
    target="nl",
    parallel=["ntrex"],
    lexicons=["muse:en-nl", "muse:de-en", "muse:es-en"],  # German and Spanish go by way of English
    sources=["wikigold:en@all", "wikineural:de,es@validation"],
    map_types=["per-loc-org"],
    score_as_io=True,
    development=["uner-swedish:sv"],  # no Dutch label takes part in any choice
    tests=["wikineural:nl"],  # automatic labels
    methods=["translation", "bilstm", "inverted-index"],
    arm="translation",
    output_dir="runs/cheap_translation",
)

if __name__ == "__main__":
    run_recipe(settings)
