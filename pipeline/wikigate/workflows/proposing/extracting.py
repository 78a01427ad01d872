"""Any file's evidence, with the line numbers that a plan for it must cite."""

from dataclasses import replace
from pathlib import Path

from wikigate.contract.paths import CONTRACT_PATH
from wikigate.sources.evidence import Evidence, blob_id
from wikigate.sources.extract import extract
from wikigate.sources.files import read_source


def extract_file(file: Path) -> Evidence:
    data, folder = read_source(file), file.parent.resolve()
    roots = (root for root in (folder, *folder.parents) if (root / CONTRACT_PATH).is_file())
    if (root := next(roots, None)) is None:
        return extract(file.name, data)

    # Imported here, since a file outside any wiki needs none of it.
    from wikigate.wiki.evidence import stored_evidence
    from wikigate.wiki.layout import Layout
    from wikigate.wiki.snapshot import FolderSnapshot
    from wikigate.workflows.standing.workspace import contract_in

    files, path = FolderSnapshot(root), (folder / file.name).relative_to(root).as_posix()
    fresh = extract(path, data)
    merged = stored_evidence(files, Layout.of(contract_in(files)), path)
    # A later reader may number lines differently, but plans go by the evidence that is merged.
    return replace(fresh, lines=merged.lines) if merged and merged.blob == blob_id(data) else fresh
