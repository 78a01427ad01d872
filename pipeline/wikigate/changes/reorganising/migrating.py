"""`page migrate`: pages follow a contract that renamed their type or their folder."""

import posixpath
from collections import defaultdict

from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.changes.reorganising.workbench import Workbench
from wikigate.contract.model import Contract
from wikigate.errors import RefusedError
from wikigate.phrases import counted
from wikigate.wiki.listings.indexes import INDEX_ENTRY
from wikigate.wiki.page import Page


def renamed_types(old: Contract, new: Contract) -> dict[str, str]:
    """A type that went is the one that came with its folder, description or role, if only one."""
    gone = {name: kind for name, kind in old.page_types.items() if not new.type_named(name)}
    came = {name: kind for name, kind in new.page_types.items() if not old.type_named(name)}
    renames = {}
    for trait in ("folder", "description", "role"):
        for name, kind in list(gone.items()):
            was, now = (
                [
                    other
                    for other, found in side.items()
                    if (found.role, getattr(found, trait)) == (kind.role, getattr(kind, trait))
                ]
                for side in (gone, came)
            )
            if len(was) == len(now) == 1:
                renames[name] = now[0]
                del gone[name], came[now[0]]
    return renames


def migrate(bench: Workbench, operation: Reorganisation) -> str:
    contract, layout, draft = bench.contract, bench.layout, bench.draft
    types = {old.casefold(): new for old, new in operation.types.items()}
    folders = sorted((layout.in_wiki(folder, "") for folder in operation.folders), key=len)
    destinations: dict[str, dict[str, str]] = defaultdict(dict)
    changed = 0
    for path in filter(layout.is_page, bench.pointers.markdown):
        page = draft.page(path)
        was = page.field("type")
        kind = contract.type_named(was) or contract.type_named(types.get(was.casefold(), ""))
        new_path = _new_path(bench, path, kind, folders) if kind else path
        destinations[posixpath.dirname(path)][path] = new_path
        if kind and not contract.type_named(was):
            defaults = contract.page_types[kind].defaults
            lacking = {key: value for key, value in defaults.items() if key not in page.fields}
            page = bench.with_fields(page, **{**lacking, "type": kind})
            bench.note("Retyped", f"{page.title}: {was} is now {kind}.", new_path)
        if new_path != path and draft.text(new_path) is not None:
            raise RefusedError(f"{path} would overwrite {new_path}. Merge or rename one first.")
        if new_path != path or page is not draft.page(path):
            bench.move(page, new_path)
            changed += 1
    if not changed:
        raise RefusedError(
            "Every page already has the type and the folder that the contract gives it. "
            "If a type was renamed, say how: --type OLD=NEW."
        )
    for folder, moves in destinations.items():
        _move_index(bench, folder, moves)
    return f"Migrate {counted(changed, 'page')} to contract version {contract.version}"


def _new_path(bench: Workbench, path: str, kind: str, former_folders: list[str]) -> str:
    """Folders below a type's own keep their shape."""
    home = bench.layout.in_wiki(bench.contract.page_types[kind].folder, "")
    former = [folder for folder in former_folders if path.startswith(folder)]
    if not former or (path.startswith(home) and len(home) >= len(former[-1])):
        return path
    return home + path.removeprefix(former[-1])


def _move_index(bench: Workbench, folder: str, moves: dict[str, str]) -> None:
    """The whole file goes where all its pages go. Otherwise each page takes its own line."""
    draft, index = bench.draft, posixpath.join(folder, "index.md")
    text, targets = draft.text(index), {posixpath.dirname(path) for path in moves.values()}
    if text is None or targets == {folder}:
        return
    page, new_index = Page(index, text, bench.layout), posixpath.join(min(targets), "index.md")
    if len(targets) == 1 and draft.text(new_index) is None and folder != bench.layout.wiki:
        bench.move(page, new_index)
        bench.homes[folder] = [min(targets)]
        return
    kept = []
    for line in page.lines:
        entry = INDEX_ENTRY.match(line)
        old = bench.layout.resolve(index, entry[3]) if entry else None
        if old and moves.get(old, old) != old:
            _carry(bench, Page(index, line.rstrip("\r"), bench.layout), draft.page(moves[old]))
        else:
            kept.append(line)
    draft.write(index, "\n".join(kept))


def _carry(bench: Workbench, entry: Page, page: Page) -> None:
    """The line keeps whatever a person wrote in it."""
    bench.enlist(page)
    index = posixpath.join(posixpath.dirname(page.path), "index.md")
    lines = (bench.draft.text(index) or "").split("\n")
    for row, line in enumerate(lines):
        found = INDEX_ENTRY.match(line)
        if found and bench.layout.resolve(index, found[3]) == page.path:
            lines[row] = bench.rebased(entry, index).text + "\r" * line.endswith("\r")
    bench.draft.write(index, "\n".join(lines))
