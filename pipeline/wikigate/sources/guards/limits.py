"""The sizes past which a source is refused. docs/sources.md lists them."""

from dataclasses import dataclass

from wikigate.errors import RefusedError


@dataclass(frozen=True)
class Limit:
    maximum: int
    unit: str

    def check(self, amount: int) -> None:
        if amount > self.maximum:
            raise RefusedError(
                f"it is over the limit of {self.maximum:,} {self.unit}. "
                "Split it into smaller files."
            )


FILE_BYTES = Limit(100_000_000, "bytes")
TEXT_BYTES = Limit(30_000_000, "bytes for a text format")
UNPACKED_BYTES = Limit(400_000_000, "bytes when unpacked")
PART_BYTES = Limit(100_000_000, "bytes in one unpacked part")
ELEMENTS = Limit(1_200_000, "markup elements")
HTML_ELEMENTS = Limit(500_000, "elements of HTML or Markdown")
DEPTH = Limit(2_000, "levels of nested markup")
PAGES = Limit(5_000, "pages")
OCR_PAGES = Limit(300, "scanned pages")
PIXELS = Limit(80_000_000, "pixels")
CELLS = Limit(3_000_000, "table cells")
LINES = Limit(1_000_000, "lines")
CHARACTERS = Limit(60_000_000, "characters of evidence")
# For a reader in a process of its own.
MEMORY_BYTES = 420_000_000
OFFICE_MEMORY_BYTES = 1_000_000_000
STEP_SECONDS = 60
