"""`lint --fix`: rounds of repairs to a folder."""

from pathlib import Path

from wikigate.checks.lint.caching.findings import lint_place
from wikigate.checks.lint.caching.incremental import IncrementalSurvey
from wikigate.checks.lint.fixes import REPAIRED_RULES, fixed_texts
from wikigate.checks.lint.place import locate
from wikigate.checks.lint.saving import replace_file
from wikigate.wiki.snapshot import to_bytes

# Listing a page can call for an index, which its parent folder's index must list in turn.
_MOST_ROUNDS = 20


def fix(folder: Path, as_okf: bool = False) -> list[str]:
    """Repairs until nothing mechanical is left, and returns the files that it wrote."""
    written: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        place = locate(folder)
        found = [one for one in lint_place(place, as_okf).findings if one.rule in REPAIRED_RULES]
        texts = fixed_texts(IncrementalSurvey(place), found) if found else {}
        # The file behind a symbolic link is repaired under its own name.
        texts = {p: text for p, text in texts.items() if not Path(place.home, p).is_symlink()}
        if not texts:
            break
        for path, text in texts.items():
            replace_file(Path(place.home, path), to_bytes(text))
        written |= texts.keys()
    return sorted(written)
