"""Writes a site to a folder. Only files that an earlier build wrote are replaced or deleted."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from wikigate.errors import RefusedError

MANIFEST = ".wikigate-site.json"
# By path, the hashes of what a build put there. An interrupted build leaves two.
Manifest = dict[str, list[str]]


def write_site(files: Mapping[str, bytes], folder: Path) -> list[str]:
    """Returns the files that are no longer part of the site, but stay since someone edited them."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise RefusedError(f"{folder} is not a folder. Name another with --out.")
    folder = folder.resolve()
    written, wanted = _read_manifest(folder), {path: _hash(data) for path, data in files.items()}
    present = {path: _hash_at(folder, path) for path in {*written, *wanted}}
    for path, new in wanted.items():
        if present[path] not in (None, new, *written.get(path, ())):
            raise RefusedError(
                f"{folder / path} is in the way, and wikigate did not write it. "
                "Move it, or name another folder with --out."
            )
    changed = {path: new for path, new in wanted.items() if present[path] != new}
    # A file that was there first stays its owner's, even with the same content.
    ours = {path: [new] for path, new in wanted.items() if path in written or path in changed}
    folder.mkdir(parents=True, exist_ok=True)
    _write_manifest(folder, written | {p: [*written.get(p, ()), *new] for p, new in ours.items()})
    obsolete = sorted(path for path in written.keys() - wanted.keys() if present[path] is not None)
    edited = [path for path in obsolete if present[path] not in written[path]]
    # First, since a page renamed only in letter case is the same file on macOS and Windows.
    for path in set(obsolete).difference(edited):
        _delete(folder, path)
    for parent in {path.rpartition("/")[0] for path in wanted}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        if path in changed or (obsolete and not (folder / path).exists()):
            (folder / path).write_bytes(data)
    _write_manifest(folder, ours)
    return edited


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _hash_at(folder: Path, path: str) -> str | None:
    """None where there is nothing. Empty for a folder, a link or a path that leads outside."""
    file = os.path.normpath(folder / path)
    if os.path.realpath(file) != file or not file.startswith(os.path.join(folder, "")):  # noqa: PTH118
        return ""
    try:
        return _hash(Path(file).read_bytes())
    except FileNotFoundError:
        return None
    except OSError:
        return ""


def _delete(folder: Path, path: str) -> None:
    (folder / path).unlink()
    with suppress(OSError):
        for parent in Path(path).parents[:-1]:
            (folder / parent).rmdir()


def _read_manifest(folder: Path) -> Manifest:
    if not os.path.lexists(folder / MANIFEST):
        return {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        listed = json.loads((folder / MANIFEST).read_bytes())
        return {path: [*filter(None, hashes)] for path, hashes in listed.items()}
    raise RefusedError(f"{folder / MANIFEST} is damaged. Delete the old site, or use --out.")


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    draft = folder / f"{MANIFEST}.new"
    draft.unlink(missing_ok=True)
    draft.write_text(json.dumps(manifest, sort_keys=True), encoding="ascii")
    draft.replace(folder / MANIFEST)
