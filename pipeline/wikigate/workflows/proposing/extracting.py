"""Any file's evidence, with the line numbers that a plan for it must cite."""

from dataclasses import replace
from pathlib import Path

from wikigate.sources.evidence import Evidence, blob_id
from wikigate.sources.extract import extract
from wikigate.sources.files import read_source


def extract_file(file: Path) -> Evidence:
    data, folder = read_source(file), file.parent.resolve()
    roots = (
        root for root in (folder, *folder.parents) if (root / "schema/contract.yaml").is_file()
    )
    if (root := next(roots, None)) is None:
        return extract(file.name, data)

    # Imported here, since a file outside any wiki needs none of it.
    from wikigate.wiki.layout import Layout
    from wikigate.wiki.snapshot import FolderSnapshot, read_text
    from wikigate.workflows.standing.workspace import contract_in

    files, path = FolderSnapshot(root), (folder / file.name).relative_to(root).as_posix()
    fresh = extract(path, data)
    merged = Evidence.parse(read_text(files, Layout.of(contract_in(files)).evidence_of(path)) or "")
    # A later reader may number lines differently, but plans go by the evidence that is merged.
    return replace(fresh, lines=merged.lines) if merged.blob == blob_id(data) else fresh
