"""The rules meet whatever a model writes, and must answer rather than fail."""

from hypothesis import given, settings
from hypothesis import strategies as st

from wikigate.checks.claims import better_citation, check_claim, check_label, compare_claims

WORDS = """
    the a not no all some may must is was than more of by and , . : ( ) - % $ ' " ? 0 1 3.5 1,200 90
    1e9 2026 ½ ² ninety half million third days km March 4th 2026-13-45 10:30 Northwind Freight It
    Ltd rose fell bought sold before after 北风 不 三十 年 http://a.b a@b.co | # @
""".split()  # noqa: SIM905
texts = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=12)


@settings(max_examples=500)
@given(texts, st.lists(texts, min_size=1, max_size=3))
def test_any_text_gets_a_verdict_and_a_reason_unless_supported(text, lines):
    for check in (check_claim(text, lines, [1]), check_label(text, lines, "title")):
        assert (check.status == "supported") == (not check.reasons)
    assert set(better_citation(text, lines, [1]) or ()) <= set(range(1, len(lines) + 1))
    assert compare_claims(text, lines[0]) in ("repeats", "contradicts", "unrelated")
