"""From a wiki that was opened for reading to its repository and its open changes."""

from pathlib import Path

from wikigate.errors import UsageError
from wikigate.reading.opening.library import Address, OpenWiki, open_wiki
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace


def workspace_of(wiki: OpenWiki) -> Workspace | None:
    """None unless the wiki is that of a wikigate repository on this machine."""
    try:
        workspace = Workspace.open(Path(wiki.home))
    except UsageError:
        return None
    return workspace if workspace.repository.root == Path(wiki.home) else None


def open_change(wiki: OpenWiki, wanted: str) -> tuple[OpenWiki, Change]:
    """The wiki as an open change would leave it."""
    from wikigate.workflows.reviewing.deciding import find_change

    workspace = workspace_of(wiki)
    if workspace is None:
        raise UsageError("A change can be opened only in a clone of its repository. Use -C DIR.")
    change = find_change(Ledger(workspace), wanted)
    return open_wiki(Address(wiki.name, wiki.home, str(change.tip))), change
