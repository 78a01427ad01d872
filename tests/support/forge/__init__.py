"""A stand-in for GitHub on loopback: real git, and the REST routes that wikigate uses."""

from tests.support.forge.clock import skip_waiting
from tests.support.forge.fake import FakeGitHub
from tests.support.forge.state import ApiError

__all__ = ["ApiError", "FakeGitHub", "skip_waiting"]
