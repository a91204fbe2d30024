"""Uploading a model or a data set, in one commit: a failed upload leaves the repository's files as they were."""

import logging
import shlex
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from httpx2 import HTTPError
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, constants, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id

from xlmr_transfer.errors import UserError
from xlmr_transfer.hub.card_text import one_line, without_tokens
from xlmr_transfer.hub.contents import Contents, Kind, contents_of
from xlmr_transfer.hub.licences import may_pass_on

logger = logging.getLogger(__name__)

_LOG_IN = "Log in with `hf auth login`, or set HF_TOKEN, with a token that may write."


def prepare_repository(repo: str, *, private: bool = False, dataset_licence: str | None = None) -> str:
    """Before a model or a data set is made: check the token, the name and the right to write. Returns the full id.

    The repository is created if it is missing, since nothing else proves that the token may create it.
    """
    kind: Kind = "model" if dataset_licence is None else "dataset"
    with _reported(f"cannot prepare {repo} on the Hub", "The run has not started."):
        return _prepare(HfApi(), repo, kind, _why_private(repo, private, dataset_licence))


def _why_private(repo: str, private: bool, dataset_licence: str | None) -> str | None:
    if dataset_licence is None or may_pass_on(dataset_licence):
        return "--private was given" if private else None
    reason = f"the data's licence ({dataset_licence}) does not allow passing it on"
    logger.warning("%s must be private, since %s", repo, reason)
    return reason


def push_folder(folder: str | Path, repo: str, *, private: bool = False, cure: str | None = None) -> str:
    """Upload a model, a run's model or a data set, and return its address.

    `cure` says how to repeat a failed upload, where that is not the `push` command on this folder.
    """
    contents = contents_of(Path(folder))
    why_private = _why_private(repo, private, contents.licence if contents.kind == "dataset" else None)
    with _reported(f"cannot upload to {repo}", cure or repeat_with(contents.folder, repo, private=private)):
        api = HfApi()
        repo = _prepare(api, repo, contents.kind, why_private)
        _commit(api, repo, contents)
    return f"{api.endpoint}/{constants.REPO_TYPES_URL_PREFIXES.get(contents.kind, '')}{repo}"


def repeat_with(folder: Path, repo: str, *, private: bool) -> str:
    command = ["xlmr-transfer", "push", str(folder.absolute()), repo, *(["--private"] if private else [])]
    return f"Nothing is lost; repeat it with: {shlex.join(command)}"


class _Refused(Exception):
    """The Hub answered, but this token or this repository will not do."""


@contextmanager
def _reported(failure: str, cure: str) -> Iterator[None]:
    try:
        yield
    except _Refused as error:
        raise UserError(f"{failure}: {error} {cure}") from error
    except (HTTPError, OSError, RuntimeError, ValueError) as error:
        cause = error.__cause__ if isinstance(error, RuntimeError) and error.__cause__ else error
        reason = without_tokens(one_line(getattr(cause, "server_message", None) or cause)) or type(cause).__name__
        raise UserError(f"{failure}: {reason.rstrip('.')}. {cure}") from error


@contextmanager
def _if_denied(message: str) -> Iterator[None]:
    try:
        yield
    except HfHubHTTPError as error:
        if error.response.status_code not in (401, 403, 404):
            raise
        raise _Refused(message) from error


def _prepare(api: HfApi, repo: str, kind: Kind, why_private: str | None) -> str:
    try:
        validate_repo_id(repo)
    except HFValidationError:
        raise UserError(
            f"{repo!r} cannot name a repository. Write OWNER/NAME, of letters, digits and single - _ or . between them."
        ) from None
    if get_token() is None:
        raise _Refused(f"there is no token. {_LOG_IN}")
    with _if_denied(f"the token is not valid. {_LOG_IN}"):
        user = api.whoami()["name"]
    repo = repo if "/" in repo else f"{user}/{repo}"
    with _if_denied(f"this token of {user} may not write there. Check the owner's name. {_LOG_IN}"):
        api.create_repo(repo, repo_type=kind, private=True if why_private else None, exist_ok=True)
        api.auth_check(repo, repo_type=kind, write=True)
    if why_private and not api.repo_info(repo, repo_type=kind).private:
        raise UserError(f"{repo} exists and is public, but {why_private}. Make it private, or choose another name.")
    return repo


def _commit(api: HfApi, repo: str, contents: Contents) -> None:
    stale = filter(contents.replaces, api.list_repo_files(repo, repo_type=contents.kind))
    operations: list[CommitOperationAdd | CommitOperationDelete] = [
        *(CommitOperationDelete(name) for name in stale),
        *(CommitOperationAdd(name, source) for name, source in contents.files.items()),
    ]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "It seems that you are about to commit a data file")  # the table of edits
        api.create_commit(repo, operations, repo_type=contents.kind, commit_message="Upload with xlmr_transfer")
