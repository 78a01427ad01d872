"""What every reorganisation needs: pages that are fit to edit, and links that follow them."""

import posixpath
import re
from collections.abc import Iterable
from itertools import count
from typing import Any

from wikigate.changes.descriptions import neutral_description
from wikigate.changes.draft import Draft
from wikigate.changes.filing.questions import questions_path
from wikigate.changes.filing.titles import file_stem
from wikigate.changes.reorganising.operation import Step
from wikigate.errors import RefusedError
from wikigate.wiki.blocks import NAMING_LINE, blocks_of
from wikigate.wiki.body import BodyEdit
from wikigate.wiki.frontmatter import new_frontmatter, with_field, with_items
from wikigate.wiki.layout import Layout, name_key, relative_link, slugify
from wikigate.wiki.listings.indexes import Entry, with_index_entries
from wikigate.wiki.markup import link, plain
from wikigate.wiki.page import Page
from wikigate.wiki.pointers import Pointer, Pointers
from wikigate.wiki.subjects import is_same_subject

SIGNPOST_HEADING = "See also"
_NAMES_WORTH_A_SIEVE = 20
# What a file system or a wikilink cannot hold, and the names that Windows reserves.
_UNFIT_FOR_A_FILE = re.compile(r'[\\/:*?"<>|#^\[\]`]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)\d)(?:\.|$)", re.IGNORECASE)
_LONGEST_FILE_NAME = 200


def may_point_at(text: str, paths: Iterable[str]) -> bool:
    """False only if it surely does not, which spares parsing most pages."""
    names = [posixpath.basename(path).removesuffix(".md") for path in paths]
    if len(names) > _NAMES_WORTH_A_SIEVE or "[[" in text or "%" in text:
        return bool(names)
    return any(name in text for name in names)


def _file_stem(title: str, like: Page) -> tuple[str, str]:
    """With what would join it to a number: the title itself, if `like` is named by its own."""
    own = file_stem(like.path)
    is_by_title = own != own.lower() or " " in own
    stem = " ".join(_UNFIT_FOR_A_FILE.sub(" ", title).split()).strip(". ")
    is_fit = 0 < len(stem.encode()) <= _LONGEST_FILE_NAME and not _DEVICE.match(stem)
    names = (f"{spelling}.md" for spelling in (stem.lower(), stem.upper()))
    is_fit = is_fit and all(map(Layout("", like.layout.sources).is_page, names))
    if is_by_title and name_key(own) == name_key(like.title) and is_fit:
        return stem, " "
    return slugify(title), "-"


class Workbench:
    """`homes` lists, for a file of the base, where its content is now: the main place first."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.layout, self.contract = draft, draft.layout, draft.contract
        self.base = draft.catalog.snapshot
        self.pointers = Pointers(self.base, draft.layout)
        self.homes: dict[str, list[str]] = {}
        self.steps: list[Step] = []

    def note(self, kind: str, text: str, path: str) -> None:
        self.steps.append(Step(kind, text, path))

    def page(self, path: str) -> Page:
        if not self.layout.is_page(path) or self.draft.text(path) is None:
            raise RefusedError(f"There is no page {path}. Name one by its title or its path.")
        page = self.draft.page(path)
        if page.frontmatter_mistake:
            raise RefusedError(f"The frontmatter of {path} cannot be read. Correct it first.")
        return page

    def live_page(self, path: str) -> Page:
        page = self.page(path)
        if page.is_retired:
            then = f"Use {page.successor}." if page.successor else "Remove its `status` first."
            raise RefusedError(f"{path} is retired. {then}")
        if path == questions_path(self.contract):
            raise RefusedError(f"wikigate keeps {path} itself. Edit it by hand instead.")
        return page

    def subject_page(self, path: str) -> Page:
        page = self.live_page(path)
        if self.contract.type_named(page.field("type")) == self.contract.summary_type:
            raise RefusedError(f"{path} is a source's summary, and each source has exactly one.")
        return page

    def free_path(self, folder: str, title: str, origin: Page, moves: bool = False) -> str:
        """For a page with this title, which no other may have. It is `origin` if that `moves`."""
        own = origin.path if moves else ""
        for other in self.draft.catalog.named(title):
            is_rival = self.draft.is_subject(other) and other.path != own
            names = (other.title, *other.aliases) if is_rival else ()
            is_taken = any(is_same_subject(name, title) for name in names)
            if is_taken and not self.draft.page(other.path).is_retired:
                raise RefusedError(
                    f"{other.path} already goes by “{title}”. "
                    "Choose another title, or use `wikigate page merge`."
                )
        stem, joint = _file_stem(title, origin)
        files = (stem + f"{joint}{number}" * (number > 1) + ".md" for number in count(1))
        paths = (posixpath.join(folder, name) for name in files)
        # On macOS and Windows, a name that differs only in letter case is the same file.
        paths = (own if path.casefold() == own.casefold() else path for path in paths)
        return next(p for p in paths if p == own or not self.draft.catalog.has_file_like(p))

    def with_fields(self, page: Page, **fields: Any) -> Page:
        """A list is appended to. A page without frontmatter gets some."""
        if not page.body_start:
            kind = self.contract.subject_types[0]
            about = {"title": page.title, "description": neutral_description(page.title)}
            start = new_frontmatter(
                {"type": kind, **about, **self.contract.page_types[kind].defaults}
            )
            text = f"{start}\n".replace("\n", page.line_end + "\n") + page.text.lstrip("\ufeff")
            page = Page(page.path, text, page.layout)
        for key, value in fields.items():
            if isinstance(value, list):
                new = [v for at, v in enumerate(value) if v not in page.values(key) + value[:at]]
                page = with_items(page, key, new)
                is_set = all(item in page.values(key) for item in value)
            else:
                page = with_field(page, key, value)
                is_set = page.fields.get(key) == value
            if not is_set:
                raise RefusedError(
                    f"`{key}` cannot be set safely in {page.path}. Simplify its YAML."
                )
        return page

    def with_signpost(self, page: Page, to: Page) -> Page:
        edit = BodyEdit(page)
        if to.path not in page.linked_paths:
            edit.add(SIGNPOST_HEADING, f"* {link(to.title, relative_link(page.path, to.path))}")
        return edit.result()

    def rebased(self, page: Page, path: str) -> Page:
        """The page at another path, with its links leading where they did."""
        stays_in_folder = posixpath.dirname(page.path) == posixpath.dirname(path)

        def rewrite(pointer: Pointer) -> str:
            is_relative = not (pointer.is_wikilink or pointer.written.startswith("/"))
            # From another folder, a wikilink's name may mean another page.
            is_bent = pointer.is_wikilink and pointer != self.pointers.wikilink(
                pointer.written, path, pointer.in_table
            )
            if pointer.written.startswith("#") or is_bent or (is_relative and not stays_in_folder):
                return self.pointers.spelled(pointer, path, pointer.path, pointer.anchor)
            return pointer.written

        return Page(path, self.pointers.rewritten(page, rewrite).text, self.layout)

    def move(self, page: Page, path: str) -> None:
        self.homes[page.path] = [path]
        if path != page.path:
            self.note("Moved", f"{page.path} is now {path}.", path)
            self.draft.write(page.path, None)
        self.draft.save(self.rebased(page, path) if path != page.path else page)

    def enlist(self, page: Page) -> None:
        folder, kind = posixpath.dirname(page.path), self.contract.type_named(page.field("type"))
        if kind and folder == self.layout.in_wiki(self.contract.page_types[kind].folder):
            self.draft.list_in_index(page, kind)
            return
        index = posixpath.join(folder, "index.md")
        text = self.draft.text(index) or "# Contents\n"
        if all(p.path != page.path for p in self.pointers.found(Page(index, text, self.layout))):
            self.draft.write(index, with_index_entries(text, [Entry.of(page, index)]))

    def enlist_new_pages(self) -> None:
        """A page that moved is listed already, if its old line has followed it."""
        listed: set[str] = set()
        moved = [homes[0] for homes in self.homes.values()]
        for path in {*self.pointers.markdown, *moved}:
            if posixpath.basename(path) == "index.md":
                listed |= Page(path, self.draft.text(path) or "", self.layout).linked_paths
        for info in self.draft.edited_pages:
            is_new = self.layout.is_page(info.path) and not self.base.exists(info.path)
            if is_new and info.path not in listed:
                self.enlist(self.draft.page(info.path))

    def repair_links(self) -> None:
        """Of every kind, in every page, index and log."""
        changed = {path for homes in self.homes.values() for path in homes}
        for path in sorted({*self.pointers.markdown, *changed}) if self.homes else ():
            text = self.draft.text(path)
            if text is not None and (path in changed or may_point_at(text, self.homes)):
                page = Page(path, text, self.layout)
                repaired = self._repaired(page)
                if repaired.text != text:
                    self.draft.save(repaired)
                    if path not in changed:
                        self.note("Links repaired", path, path)

    def _repaired(self, page: Page) -> Page:
        titles: dict[str, tuple[str, str]] = {}

        def rewrite(pointer: Pointer) -> str:
            # Indexes and the log go on naming a merged page, since its file stays.
            stays = self.draft.text(pointer.path) is not None and not pointer.anchor
            if pointer.path not in self.homes:
                return pointer.written
            path, anchor = self._destination(pointer)
            if stays and not self.layout.is_page(page.path):
                path = pointer.path
            is_same = (path, anchor) == (pointer.path, pointer.anchor)
            spelled = self.pointers.spelled(pointer, page.path, path, anchor)
            written = pointer.written if is_same else spelled
            if old := Page.read(self.base, pointer.path, self.layout):
                titles[written] = old.title, self.draft.page(path).title
            return written

        lines = self.pointers.rewritten(page, rewrite).lines
        for row in page.prose if page.path != self.layout.log else ():
            found = NAMING_LINE.match(lines[row])
            if found and found[3] in titles and plain(found[2]) == titles[found[3]][0]:
                named = link(titles[found[3]][1], found[3])
                lines[row] = found[1] + named + lines[row][found.end() :]
        return _without_repeated_signposts(Page(page.path, "\n".join(lines), self.layout), titles)

    def _destination(self, pointer: Pointer) -> tuple[str, str]:
        homes = self.homes[pointer.path]
        old = Page.read(self.base, pointer.path, self.layout) if pointer.anchor else None
        if not (old and pointer.finds_anchor_in(old)):
            return homes[0], pointer.anchor
        holders = (path for path in homes if pointer.finds_anchor_in(self.draft.page(path)))
        return next(((path, pointer.anchor) for path in holders), (homes[0], ""))


def _without_repeated_signposts(page: Page, targets: Iterable[str]) -> Page:
    """A list that named two merged pages names their successor once."""
    endings = tuple(f"]({target})" for target in targets)
    seen, repeated, previous = set[str](), set(), -1
    for block in blocks_of(page) if endings else ():
        if block.kind == "signpost":
            seen = seen if block.rows[0] == previous + 1 else set()
            if block.text in seen and block.text.endswith(endings):
                repeated.add(block.rows[0])
            seen.add(block.text)
            previous = block.rows[0]
    lines = (line for row, line in enumerate(page.lines) if row not in repeated)
    return Page(page.path, "\n".join(lines), page.layout)
