"""A finished run, as its caller gets it."""

from dataclasses import dataclass
from pathlib import Path

from xlmr_transfer.hub.contents import BEST, REPORT_FILE
from xlmr_transfer.hub.upload import push_folder
from xlmr_transfer.processes import is_main_process
from xlmr_transfer.scoring.results import Results


@dataclass(frozen=True)
class Run:
    """A finished run. `results` is the content of `results.json` in its `folder`; `results.summary()` is text."""

    folder: Path
    results: Results

    @property
    def best(self) -> Path:
        """The folder of the model that won on development data."""
        return self.folder / BEST

    @property
    def report(self) -> Path:
        """The HTML page with the scores, the errors and what each step gained."""
        return self.folder / REPORT_FILE

    def push_to_hub(self, repo: str, private: bool = False) -> str | None:
        """Upload the model of `arm`, or else the best, with its card.

        Args:
            repo: `OWNER/NAME`. It is created if it is missing.
            private: Create it private, and refuse it if it is public.

        Returns:
            The repository's address. Of several processes only the main one uploads, and the others get None.

        Example:
            >>> run.push_to_hub("OWNER/ner-sk", private=True)
        """
        return push_folder(self.folder, repo, private=private) if is_main_process() else None
