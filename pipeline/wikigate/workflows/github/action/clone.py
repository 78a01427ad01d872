"""The Action works in a repository of its own, so it needs no checkout and disturbs none."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pygit2

from wikigate.forges.git import Repository
from wikigate.settings.credentials import without_login


@contextmanager
def empty_clone(workspace: Path) -> Iterator[Path]:
    """If there is a checkout, it lends its origin and the content that Git LFS fetched."""
    with TemporaryDirectory(prefix="wikigate-", ignore_cleanup_errors=True) as name:
        git = pygit2.init_repository(name, initial_head="main")
        if (workspace / ".git").exists():
            checkout = Repository(workspace)
            if checkout.origin_url:
                git.remotes.create("origin", without_login(checkout.origin_url))
            if (large_files := checkout.common_folder / "lfs").is_dir():
                Path(git.path, "lfs").symlink_to(large_files)
        yield Path(name)
