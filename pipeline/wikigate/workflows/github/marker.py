"""The hidden note in a pull request's body: which commit it describes, and which sources."""

import base64
import re
import zlib

from pydantic import ValidationError

from wikigate.contract.forms import Form
from wikigate.forges.state import Span

_MARKER = re.compile(r"<!-- wikigate ([A-Za-z0-9+/=]+) -->")
_MOST_BYTES = 1_000_000


class Marker(Form):
    """It outlives the branch, which people often delete when they close a pull request."""

    head: str = ""
    labels: tuple[str, ...] = ()
    sources: tuple[Span, ...] = ()

    def written(self) -> str:
        packed = base64.b64encode(zlib.compress(self.model_dump_json().encode())).decode()
        return f"<!-- wikigate {packed} -->"

    @classmethod
    def read(cls, body: str) -> "Marker":
        try:
            packed = base64.b64decode(_MARKER.findall(body)[-1])
            return cls.model_validate_json(zlib.decompressobj().decompress(packed, _MOST_BYTES))
        except (IndexError, ValueError, ValidationError, zlib.error):
            return cls()
