"""The one exception that users are meant to see."""


class UserError(Exception):
    """Something the user can mend. The message is one line that names the place and the cure.

    Example:
        >>> try:
        ...     load_corpus("notes.conll")
        ... except UserError as error:
        ...     print(error)
    """


def first_line(error: BaseException) -> str:
    """The gist of another library's exception, to quote inside a `UserError`."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
