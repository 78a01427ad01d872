import random

import pytest

from wikigate.wiki.body import BodyEdit, Rival
from wikigate.wiki.frontmatter import with_field, with_item_replaced, with_items
from wikigate.wiki.layout import Layout
from wikigate.wiki.listings.indexes import with_index_entry
from wikigate.wiki.listings.log import with_log_entry
from wikigate.wiki.page import Page


def page(text):
    return Page("wiki/entities/a.md", text, Layout("wiki", "raw"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "aliases: [New]\n"),
        ("aliases:\n", "aliases: [New]\n"),
        ("aliases: Old\n", "aliases: [Old, New]\n"),
        ("aliases: ['Old', 007]  # mine\n", "aliases: ['Old', 007, New]  # mine\n"),
        (
            "aliases:\n- Old # mine\n\n# next\nx: 1\n",
            "aliases:\n- Old # mine\n- New\n\n# next\nx: 1\n",
        ),
        ("aliases:\n    - |\n      Old\nx: 1\n", "aliases:\n    - |\n      Old\n    - New\nx: 1\n"),
    ],
)
def test_an_item_is_added_and_every_other_byte_stays(before, after):
    frame = "---\n# note\ntype:   Entity\n{}---\nBody\n"
    assert with_items(page(frame.format(before)), "aliases", ["New"]).text == frame.format(after)


@pytest.mark.parametrize("text", ["No frontmatter\n", "---\na: [\n---\n", "---\n{type: X}\n---\n"])
def test_frontmatter_that_cannot_be_edited_safely_is_left(text):
    assert with_field(page(text), "status", "draft").text == text


def test_removing_the_last_item_removes_the_key():
    before = page("---\r\ntype: X\r\nsources:\r\n  - id: a\r\n    title: b\r\n---\r\n")
    assert (
        with_item_replaced(before, "sources", before.sources[0], None).text
        == "---\r\ntype: X\r\n---\r\n"
    )


def test_claims_go_to_their_sections_and_footnotes_stay_last():
    edit = BodyEdit(page("# A\n\nBy hand.\n\n## Terms\n\n- one\n\n[^x]: Mine\n"))
    edit.add("Fleet", "Third.")
    edit.add("terms", "Second.")
    edit.add("", "First.")
    edit.add_footnote("[^y]: New")
    assert edit.result().text == (
        "# A\n\nBy hand.\n\nFirst.\n\n## Terms\n\n- one\n\nSecond.\n\n## Fleet\n\nThird.\n\n"
        "[^x]: Mine\n[^y]: New\n"
    )


def test_nothing_is_written_into_a_block_that_was_never_closed():
    edit = BodyEdit(page("# A\n\n```\ncode\n"))
    edit.add("", "New.")
    assert edit.result().text == "# A\n\nNew.\n\n```\ncode\n"


def test_a_persons_sentence_is_quoted_by_a_dispute_and_stays_where_it_is():
    before = page("# A\n\nIt is old. Notice is 30 days.\nMore.\n")
    edit = BodyEdit(before)
    edit.dispute(before.remarks[1], Rival("Notice is 60 days."))
    assert edit.result().text == before.text + (
        "\n> [!WARNING]\n> Sources disagree.\n> - Notice is 30 days.\n> - Notice is 60 days.\n"
    )


def test_an_index_keeps_its_own_words_and_order():
    index = "# Things\n\nBy hand.\n\n- [Alder](alder.md): a tree\n- [Cedar](./cedar.md)\n\nThe end."
    added = with_index_entry(index, "Birch", "birch.md", "Pale.")
    assert added == index.replace("- [Cedar", "- [Birch](birch.md) - Pale.\n- [Cedar") + "\n"
    assert with_index_entry(index, "Cedar", "cedar.md", "") == index


def test_the_log_stays_newest_first():
    log = "# Log\n"
    for day, entry in [
        ("2026-01-02", "b"),
        ("2026-01-03", "d"),
        ("2026-01-01", "a"),
        ("2026-01-02", "c"),
    ]:
        log = with_log_entry(log, day, entry)
    assert (
        log
        == "# Log\n\n## 2026-01-03\n\n* d\n\n## 2026-01-02\n\n* c\n* b\n\n## 2026-01-01\n\n* a\n"
    )


def test_an_entry_takes_its_place_in_a_long_index():
    chance = random.Random(0)
    titles = sorted({"".join(chance.choices("abcdefgh", k=5)) for _ in range(1500)})

    def index(titles):
        return "# All\n\n" + "".join(f"* [{t}]({t}.md) - About {t}.\n" for t in titles)

    for title in [titles[0], titles[-1], *chance.sample(titles, 20)]:
        without = index(other for other in titles if other != title)
        added = with_index_entry(without, title, f"{title}.md", f"About {title}.")
        assert added == index(titles)
        assert with_index_entry(added, title, f"{title}.md", "Again.") == added
