"""The hidden note in a pull request's body: which commit it describes, and which sources."""

import base64
import re
import zlib

from wikigate.contract.forms import Form
from wikigate.forges.state import Span, State

_MARKER = re.compile(r"<!-- wikigate ([A-Za-z0-9+/=]+) -->")
_MOST_BYTES = 50_000_000
_MOST_CHARACTERS = 12_000


class Marker(Form):
    """It outlives the branch, which people often delete when they close a pull request."""

    head: str = ""
    compared: str = ""
    has_status: bool = False
    labels: tuple[str, ...] = ()
    sources: tuple[Span, ...] = ()
    overflow: str = ""

    def written(self) -> str:
        packed = base64.b64encode(zlib.compress(self.model_dump_json().encode())).decode()
        return f"<!-- wikigate {packed} -->"

    def in_place_of_own(self, body: str) -> str:
        return _MARKER.sub(self.written(), body)

    def fitted(self, state: State) -> "Marker":
        """Sources that are too many for a body move to the state branch."""
        if len(self.written()) <= _MOST_CHARACTERS:
            return self
        return self.model_copy(update={"sources": (), "overflow": state.add_report(self.written())})

    def all_sources(self, state: State) -> tuple[Span, ...]:
        return self.sources or Marker.read(state.report(self.overflow)).sources

    @classmethod
    def read(cls, body: str) -> "Marker":
        try:
            packed = base64.b64decode(_MARKER.findall(body)[-1])
            return cls.model_validate_json(zlib.decompressobj().decompress(packed, _MOST_BYTES))
        except (IndexError, ValueError, zlib.error):
            return cls()
