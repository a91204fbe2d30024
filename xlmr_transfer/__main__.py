"""For `accelerate launch -m xlmr_transfer COMMAND`."""

from xlmr_transfer.cli.main import main

main()
