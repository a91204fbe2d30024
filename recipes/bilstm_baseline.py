"""The supervised bi-LSTM on gold Polish labels, beside XLM-R."""

from xlmr_transfer import BiLstmBaselineConfig
from xlmr_transfer.cli.recipes import run_recipe

settings = BiLstmBaselineConfig(
    corpora=["slavicner:pl"],
    types=["PER", "LOC", "ORG"],
    development=["slavicner:pl"],
    tests=["wikiner-gold:pl", "slavicner:pl"],
    arm="bilstm",
)

if __name__ == "__main__":
    run_recipe(settings)
