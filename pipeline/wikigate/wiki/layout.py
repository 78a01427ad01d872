"""Where things live in a repository, and how one file names another."""

import hashlib
import posixpath
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from wikigate.contract.paths import CHANGELOG_PATH

if TYPE_CHECKING:
    from wikigate.contract.model import Contract

RESERVED_FILES = ("index.md", "log.md")
# A repository's own files, which lie among the pages where the wiki starts at the top.
_NOT_OF_THE_WIKI = {
    "README.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md", "CONTRIBUTING.md", "LICENSE.md",
    "NOTICE.md", "CODE_OF_CONDUCT.md", CHANGELOG_PATH,
}  # fmt: skip
_OTHER_SITE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_UNUSABLE_STEMS = re.compile(r"index|log|con|prn|aux|nul|(com|lpt)\d")
_SYMBOL_WORDS = {"+": " plus ", "#": " sharp "}
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_NOT_ASCII_WORD = re.compile(r"[^a-z0-9 ]")
_MAX_SLUG_BYTES = 80


@dataclass(frozen=True)
class Layout:
    """`wiki` is empty where the pages start at the snapshot's root."""

    wiki: str
    sources: str

    @classmethod
    def of(cls, contract: "Contract") -> "Layout":
        wiki = contract.folders.wiki
        return cls("" if wiki == "." else wiki, contract.folders.sources)

    def in_wiki(self, *parts: str) -> str:
        return posixpath.join(self.wiki, *(part for part in parts if part != "."))

    @property
    def log(self) -> str:
        return self.in_wiki("log.md")

    @cached_property
    def evidence_folder(self) -> str:
        return self.in_wiki(".evidence")

    @cached_property
    def records_folder(self) -> str:
        return self.in_wiki(".changes")

    def evidence_of(self, source: str) -> str:
        return f"{self.evidence_folder}/{source.removeprefix(self.sources + '/')}.txt"

    def source_of(self, evidence: str) -> str:
        inner = evidence.removeprefix(self.evidence_folder + "/").removesuffix(".txt")
        return f"{self.sources}/{inner}"

    def is_source(self, path: str) -> bool:
        return path.startswith(self.sources + "/")

    def is_evidence(self, path: str) -> bool:
        return path.startswith(self.evidence_folder + "/")

    def is_record(self, path: str) -> bool:
        return path.startswith(self.records_folder + "/")

    def is_markdown(self, path: str) -> bool:
        """A page, index or log of the wiki."""
        root = f"{self.wiki}/" if self.wiki else ""
        inside = path.startswith(root) and "/." not in f"/{path[len(root) :]}"
        is_other = path in _NOT_OF_THE_WIKI or self.is_source(path)
        return inside and path.endswith(".md") and not is_other

    def is_in_wiki(self, path: str) -> bool:
        """At the top of a repository, the wiki's folder holds other things too."""
        if self.wiki:
            return path.startswith(f"{self.wiki}/") and not self.is_source(path)
        return self.is_markdown(path) or self.is_evidence(path) or self.is_record(path)

    def is_page(self, path: str) -> bool:
        return self.is_markdown(path) and path.rpartition("/")[2] not in RESERVED_FILES

    def resolve(self, from_path: str, target: str) -> str | None:
        """The path that a link leads to; None for a link to another site."""
        if _OTHER_SITE.match(target):
            return None
        path = target.partition("#")[0].partition("?")[0]
        return _joined(self.wiki, from_path.rpartition("/")[0], path) if path else from_path


@lru_cache(maxsize=65_536)
def _joined(wiki: str, folder: str, target: str) -> str:
    path = unquote(target)
    start = wiki if path.startswith("/") else folder
    return posixpath.normpath(posixpath.join(start, path.lstrip("/")))


def relative_link(from_path: str, to_path: str) -> str:
    """Letters of every script stay readable; whatever could end or bend a link is encoded."""
    relative = posixpath.relpath(f"/{to_path}", f"/{posixpath.dirname(from_path)}")
    return re.sub(
        r"[^\w./-]",
        lambda found: "".join(f"%{b:02X}" for b in found[0].encode(errors="surrogateescape")),
        relative,
    )


def short_hash(*parts: object, length: int = 8) -> str:
    joined = "\0".join(map(str, parts))
    return hashlib.sha256(joined.encode("utf-8", "replace")).hexdigest()[:length]


def _words(title: str) -> list[str]:
    """Lower-case words without Latin accents. C, C++ and C# stay apart."""
    if title.isascii() and "+" not in title and "#" not in title:
        return _ASCII_WORD.findall(title.lower().replace("'", ""))
    text = re.sub(r"(?<=[A-Za-z+])[+#](?!\w)", lambda sign: _SYMBOL_WORDS[sign[0]], title)
    text = unicodedata.normalize("NFKD", re.sub(r"['’]", "", text)).casefold()
    text = unicodedata.normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", text))
    return _NOT_ASCII_WORD.sub(_if_part_of_a_word, text).split()


def _if_part_of_a_word(found: re.Match[str]) -> str:
    return found[0] if unicodedata.category(found[0])[0] in "LNM" else " "


def slugify(title: str) -> str:
    """A file name that is valid on Linux, macOS and Windows."""
    slug = "-".join(_words(title)).encode()[:_MAX_SLUG_BYTES].decode(errors="ignore").strip("-")
    if not slug:
        return f"page-{short_hash(title)}"
    return f"{slug}-page" if _UNUSABLE_STEMS.fullmatch(slug) else slug


def name_key(title: str) -> str:
    """Equal for spellings of one name that differ in case, accents, hyphens or an article."""
    words = _words(title)
    return " ".join(words[1:] if words[1:] and words[0] == "the" else words) or title
