"""Failures that users can act on. Each message says what went wrong, where, and what to do."""


class WikigateError(Exception):
    """An expected failure, shown without a traceback."""

    exit_code = 1


class RefusedError(WikigateError):
    """The input was understood, and is not acceptable or was not found."""


class UsageError(WikigateError):
    """A command, setting or contract is wrong."""

    exit_code = 2


class ServiceError(WikigateError):
    """An outside service failed; the same command may work later."""

    exit_code = 3
