import pytest

from wikigate.changes.draft import Draft
from wikigate.changes.filing.linking import Linker
from wikigate.contract.load import default_contract
from wikigate.wiki.catalog import Catalog, PageInfo
from wikigate.wiki.layout import Layout
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import FolderSnapshot


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("Selby ships to Selby.", "[Selby](selby.md) ships to Selby."),
        ("Selby Abbey is near Selby.", "Selby Abbey is near [Selby](selby.md)."),
        ("The York/Selby line is shut.", "The York/Selby line is shut."),
        ("In Selby I slept.", "In [Selby](selby.md) I slept."),
    ],
)
def test_a_name_is_linked_once_and_not_inside_a_longer_one(tmp_path, text, linked):
    layout = Layout("wiki", "raw")
    draft = Draft(Catalog(FolderSnapshot(tmp_path), layout), default_contract())
    selby = PageInfo.of(Page("wiki/selby.md", "# Selby\n", layout))
    assert Linker(draft, Page("wiki/a.md", "# Trains\n", layout), [selby]).linked(text) == linked
