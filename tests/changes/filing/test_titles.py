import pytest

from tests.support.sources import evidence_of
from wikigate.changes.filing.titles import source_title


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# Depot rules\n\nDoors stay shut.", "Depot rules"),
        ("# Chapter 13. Depot rules\n\nDoors stay shut.", "Depot rules"),
        ("# 2.1. Depot rules\n\nDoors stay shut.", "Depot rules"),
        ("# 2026 in figures\n\nDoors stay shut.", "2026 in figures"),
        ("Home\n\nPrevious\n\n# Depot rules\n\nDoors stay shut.", "Depot rules"),
        ("How to load a lorry\n\nDoors stay shut.", "How to load a lorry"),
        ("Doors stay shut.\n\n# Exceptions\n\nThere are none.", "Yard notes"),
        ("Dear Ada,\n\nDoors stay shut.", "Yard notes"),
        ("Owner: Ada\n\nDoors stay shut.", "Yard notes"),
        ("Doors stay shut", "Yard notes"),
    ],
)
def test_a_source_is_called_what_it_calls_itself(text, title):
    assert source_title(evidence_of("yard_notes.md", text)) == title
