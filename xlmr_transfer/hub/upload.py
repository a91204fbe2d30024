"""Uploading a model or a data set, in one commit: a failed upload leaves the repository's files as they were."""

import logging
import shlex
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, constants, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import httpx, validate_repo_id

from xlmr_transfer.errors import UserError
from xlmr_transfer.hub.card_text import one_line, without_tokens
from xlmr_transfer.hub.contents import Contents, Kind, contents_of
from xlmr_transfer.hub.licences import may_pass_on
from xlmr_transfer.hub.model_files import CARD_FILE
from xlmr_transfer.scoring.results import markdown

logger = logging.getLogger(__name__)

_LOG_IN = "Log in with `hf auth login`, or set HF_TOKEN, with a token that may write."
_MAY_NOT_WRITE = f"this token may not write there. Check the owner's name. {_LOG_IN}"


def check_repository(repo: str, *, private: bool = False, dataset_licence: str | None = None) -> None:
    """Before a model or a data set is made: check the token, the name and the right to write. Nothing is created."""
    kind: Kind = "model" if dataset_licence is None else "dataset"
    with _reported(f"cannot use {repo} on the Hub", "The run has not started."):
        _check(HfApi(), repo, kind, _why_private(repo, private, dataset_licence))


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
        repo = _check(api, repo, contents.kind, why_private)
        with _if_denied(_MAY_NOT_WRITE):
            api.create_repo(repo, repo_type=contents.kind, private=True if why_private else None, exist_ok=True)
        _commit(api, repo, contents)
    return f"{api.endpoint}/{constants.REPO_TYPES_URL_PREFIXES.get(contents.kind, '')}{repo}"


def preview(folder: Path, repo: str, *, private: bool = False) -> str:
    """What `push_folder` would send, and its card. It needs no token and no network."""
    contents = contents_of(folder)
    _check_name(repo)
    why_private = _why_private(repo, private, contents.licence if contents.kind == "dataset" else None)
    sizes = {
        name: len(file) if isinstance(file, bytes) else file.stat().st_size for name, file in contents.files.items()
    }
    card = contents.folder / CARD_FILE
    return "\n\n".join(
        [
            f"A push would send these files of {contents.folder} to the {contents.kind} repository {repo}. "
            + (f"It must be private, since {why_private}." if why_private else "Without --private it may be public."),
            markdown([["file", "bytes"], *([name, f"{size:,}"] for name, size in sizes.items())]),
            card.read_text(encoding="utf-8", errors="replace") if CARD_FILE in sizes else "There is no card.",
        ]
    )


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
    except (httpx.HTTPError, OSError, RuntimeError, ValueError) as error:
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


def _check_name(repo: str) -> None:
    try:
        validate_repo_id(repo)
    except HFValidationError:
        raise UserError(
            f"{repo!r} cannot name a repository. Write OWNER/NAME, of letters, digits and single - _ or . between them."
        ) from None


def _check(api: HfApi, repo: str, kind: Kind, why_private: str | None) -> str:
    """Returns the repository's full id."""
    _check_name(repo)
    if get_token() is None:
        raise _Refused(f"there is no token. {_LOG_IN}")
    with _if_denied(f"the token is not valid. {_LOG_IN}"):
        account = api.whoami()
    repo = repo if "/" in repo else f"{account['name']}/{repo}"
    if not api.repo_exists(repo, repo_type=kind):
        if not _may_create(account, repo.partition("/")[0]):
            raise _Refused(_MAY_NOT_WRITE)
        return repo
    with _if_denied(_MAY_NOT_WRITE):
        api.auth_check(repo, repo_type=kind, write=True)
    if why_private and not api.repo_info(repo, repo_type=kind).private:
        raise UserError(f"{repo} exists and is public, but {why_private}. Make it private, or choose another name.")
    return repo


def _may_create(account: dict[str, Any], owner: str) -> bool:
    """As far as the Hub says without trying: a fine-grained token may still be refused at the upload."""
    owners = [account, *(org for org in account.get("orgs", []) if org.get("roleInOrg") != "read")]
    role = account.get("auth", {}).get("accessToken", {}).get("role")
    return role != "read" and owner.lower() in (entry["name"].lower() for entry in owners)


def _commit(api: HfApi, repo: str, contents: Contents) -> None:
    stale = filter(contents.replaces, api.list_repo_files(repo, repo_type=contents.kind))
    operations: list[CommitOperationAdd | CommitOperationDelete] = [
        *(CommitOperationDelete(name) for name in stale),
        *(CommitOperationAdd(name, source) for name, source in contents.files.items()),
    ]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "It seems that you are about to commit a data file")  # the table of edits
        api.create_commit(repo, operations, repo_type=contents.kind, commit_message="Upload with xlmr_transfer")
