import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikigate.sources.sentences import split_sentences
from wikigate.sources.wrapping import join_lines


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Okafor paid £4.50 on 4 Mar. 2026.| It was late.",
        "See Fig. 3 and No. 7, e.g. Leeds.| J. R. Smith agreed.",
        "It ships from the U.S. Navy yard in the U.K.| The rest stays.",
        "Halden Foods Ltd. signed with Acme Inc.| They met at 9 a.m. Monday.",
        "Is it safe?| “Yes!” she said.| (It was.)| Good.",
        "The answer is no.| Pumps draw 40 W.| Fans draw less.",
        "Checked yearly.[1]| It holds 10³.| 40 pumps remain.",
        "1. Close the inlet.| iPhones work.",
        "Use v2.1.3 from example.org.| Then stop.",
        "Sie kam am 4. März, z.B. Montag.| Dann ging sie.",
        "泵已检查。|价格是4.5元！|他说：“好。”|可以吗？",
        "点検しました。|「問題ない。」と言った。",
    ],
)
def test_sentences_end_at_the_marks(marked):
    assert split_sentences(marked.replace("|", "")) == [s.strip() for s in marked.split("|")]


def test_wrapped_lines_join_and_blank_lines_split():
    assert split_sentences("A well-\nknown\npump\n\n水泵已\n检查。") == [
        "A well-known pump",
        "水泵已检查。",
    ]


def test_only_hyphens_that_break_a_word_are_removed():
    lines = ["main-", "tenance of a three-", "year, cast-", "iron pre-", "and post-", "2020 pump"]
    assert join_lines(lines, {"cast-iron"}) == (
        "maintenance of a three-year, cast-iron pre- and post-2020 pump"
    )


@settings(derandomize=True, max_examples=300, database=None)
@given(st.text('aA1 .!?"\n。水[]-'))
def test_no_character_is_lost(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())
