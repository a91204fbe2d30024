"""Limits on a labelled corpus, which is read into memory. They are far above any that is published."""

from xlmr_transfer.errors import UserError

MAX_BYTES = 500 * 10**6
MAX_TYPES = 500


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"{name} is {size / 10**6:,.0f} MB; the limit is {MAX_BYTES // 10**6} MB. Give a part of it.")
