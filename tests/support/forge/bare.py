"""The stand-in's bare repository: commits, merges, hooks and git's HTTP backend."""

import os
import shlex
import subprocess
from pathlib import Path

import pygit2


class Bare:
    def __init__(self, path: Path, default_branch: str) -> None:
        self.path = path
        self.repo = pygit2.init_repository(path, bare=True, initial_head=default_branch)
        self.repo.config["http.receivepack"] = True
        self.repo.config["receive.autogc"] = False
        self.repo.config["receive.hideRefs"] = "refs/pull"
        self.repo.config["uploadpack.allowAnySHA1InWant"] = True

    def tip(self, branch: str) -> str | None:
        ref = self.repo.references.get(f"refs/heads/{branch}")
        return str(ref.target) if ref else None

    def point(self, ref: str, sha: str) -> None:
        self.repo.references.create(ref, sha, force=True)

    def contains(self, tip: str, sha: str) -> bool:
        return tip == sha or self.repo.descendant_of(tip, sha)

    def edited_tree(self, parent: str | None, files: dict[str, str | bytes | None]) -> pygit2.Oid:
        index = pygit2.Index()
        if parent:
            index.read_tree(self.repo[parent].tree)
        for path, content in files.items():
            if content is None:
                index.remove(path)
            else:
                blob = self.repo.create_blob(content)
                index.add(pygit2.IndexEntry(path, blob, pygit2.enums.FileMode.BLOB))
        return index.write_tree(self.repo)

    def merged_tree(self, base: str, head: str) -> pygit2.Oid | None:
        """None on a conflict. As on GitHub, `merge=union` has no effect."""
        index = self.repo.merge_commits(base, head)
        return None if index.conflicts else index.write_tree(self.repo)

    def commit(self, tree: pygit2.Oid, parents: list[str], message: str, by: str) -> str:
        person = pygit2.Signature(by, f"{by}@users.noreply.example")
        return str(self.repo.create_commit(None, person, person, message, tree, parents))

    def refuse(self, reasons: dict[str, str]) -> None:
        """Install a hook that declines pushes to the branches matching each glob."""
        cases = "".join(
            f"refs/heads/{'*'.join(map(shlex.quote, glob.split('*')))}) "
            f"echo {shlex.quote(reason)} >&2; exit 1;;\n"
            for glob, reason in reasons.items()
        )
        hook = self.path / "hooks" / "update"
        hook.write_text(f'#!/bin/sh\ncase "$1" in\n{cases}esac\n')
        hook.chmod(0o755)

    def serve(
        self, method: str, path: str, query: str, headers, body: bytes
    ) -> tuple[int, dict[str, str], bytes]:
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_PROJECT_ROOT": str(self.path),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": method,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": headers.get("Content-Type", ""),
            "CONTENT_LENGTH": str(len(body)),
            "HTTP_CONTENT_ENCODING": headers.get("Content-Encoding", ""),
        }
        backend = subprocess.run(
            ["git", "http-backend"], input=body, env=environment, capture_output=True, check=False
        )
        head, _, content = backend.stdout.partition(b"\r\n\r\n")
        fields = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(fields.pop("Status", "200")[:3]), fields, content
