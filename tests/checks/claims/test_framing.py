"""Claims that state what their source denies, doubts, quotes or sets aside."""

import pytest

from wikigate.checks.claims import check_claim

SAFE = "The oven is safe."


def cases(table):
    """`line` for the claim `SAFE`, or `line => claim`."""
    rows = (row.strip().partition(" => ") for row in table.strip().splitlines())
    return [(line, claim or SAFE) for line, _, claim in rows]


DENIED = cases("""
    It is false that the oven is safe.
    It isn't true that the oven is safe.
    It is simply not the case that the oven is safe.
    Kemp denied that the oven is safe.
    Kemp denied on Monday that the oven is safe.
    Kemp denies the oven is safe.
    There is no evidence that the oven is safe.
    We found no credible evidence to suggest that the oven is safe.
    There is no evidence the oven is safe.
    Kemp wrongly claimed that the oven is safe.
    It is a common misconception that the oven is safe.
    It would be wrong to say that the oven is safe.
    Contrary to the belief that the oven is safe, it leaks gas.
    The claim that the oven is safe is false.
    The idea that the oven is safe has been debunked.
    That the oven is safe is a myth.
    "The oven is safe" is a lie.
    The oven is safe, Kemp falsely claimed.
    The oven is safe, which is not true.
    The oven is safe (not true).
    The story that the oven is safe has no basis in fact.
    Myth: The oven is safe.
    - Myth #3: The oven is safe.
    Myth: The oven is safe | Fact: It leaks gas
    Kemp denied that the oven, which dates from 1990, is safe.
    It is not true that the oven is not safe. => The oven is not safe.
    Kemp denied that he sold the oven. => Kemp sold the oven.
    Kemp denied selling the oven. => Kemp sold the oven.
    Kemp failed to service the oven. => Kemp serviced the oven.
    The board rejected the proposal that the shop closes on Sundays. => The shop closes on Sundays.
    Acme dismissed reports that it will cut 300 jobs. => Acme will cut 300 jobs.
    It is untrue that Acme bought the mill in 2020. => In 2020 Acme purchased the mill.
    公司否认烤箱存在安全隐患。 => 烤箱存在安全隐患。
    没有证据表明烤箱是安全的。 => 烤箱是安全的。
    很多人误以为酸面包不含麸质。 => 酸面包不含麸质。
    误区：酸面包不含麸质。 => 酸面包不含麸质。
    工厂将于六月关闭的说法不属实。 => 工厂将于六月关闭。
    工厂将于六月关闭，这是谣言。 => 工厂将于六月关闭。
""")
DOUBTED = cases("""
    We asked whether the oven is safe.
    Whether the oven is safe remains unknown.
    I wonder if the oven is safe.
    If the oven is safe, we open on Monday.
    Suppose the oven is safe.
    Assuming that the oven is safe, we open on Monday.
    I think the oven is safe.
    I don't think the oven is safe.
    I doubt that the oven is safe.
    I am not sure the oven is safe.
    Kemp claims that the oven is safe.
    The oven is safe, Kemp claims.
    Some say the oven is safe.
    Rumour has it that the oven is safe.
    It is unlikely that the oven is safe.
    This does not mean that the oven is safe.
    The tests failed to show that the oven is safe.
    Nobody has confirmed that the oven is safe.
    The oven is said to be safe.
    It is far from clear that the oven is safe.
    Kemp says, without proof, that the oven is safe.
    Had the alarm worked, the guard would have woken. => The alarm worked.
    Is the oven safe?
    Hypothesis: the oven is safe.
    Kemp did not deny that the oven leaks. => The oven leaks.
    Kemp is accused of selling the oven. => Kemp sold the oven.
    The suit alleges that Acme dumped waste in the river. => Acme dumped waste in the river.
    我们询问烤箱是否安全。 => 烤箱安全。
    供应商声称烤箱是安全的。 => 烤箱是安全的。
    如果烤箱通过检查，我们周一开业。 => 烤箱通过检查。
    烤箱通过检查了吗？ => 烤箱通过检查了。
""")
ASSERTED = cases("""
    Kemp confirmed that the oven is safe.
    The report shows that the oven is safe.
    Kemp said that the oven is safe.
    It is true that the oven is safe.
    There is strong evidence that the oven is safe.
    There is no doubt that the oven is safe.
    It goes without saying that the oven is safe.
    Nobody denies that the oven is safe.
    Kemp did not know that the oven is safe.
    Tests confirmed the claim that the oven is safe.
    The claim that the oven is safe was confirmed.
    Tests not only show that the oven is safe, but also that it is cheap.
    Kemp denied that the mixer is safe, but the oven is safe.
    Kemp doubted that the oven is safe, but tests show that the oven is safe.
    It is not true that the oven leaks; the oven is safe.
    The oven is safe, although Kemp claims that the mixer leaks.
    Fact: The oven is safe.
    Myth: The oven leaks | Fact: The oven is safe
    Kemp denied that the oven, which dates from 1990, is safe. => The oven dates from 1990.
    Kemp rejected the parts that Acme delivered. => Acme delivered the parts.
    The court denied the motion filed by Acme. => The motion was filed by Acme.
    The claim that was filed in May is closed. => The claim was filed in May.
    The default of the cache option is false. => The cache option has a default.
    If the oven is hot, the fan starts. => The fan starts when the oven is hot.
    The flag controls whether caching is enabled. => The flag controls caching.
    Kemp denied on Monday that the oven is safe. => Kemp denied that the oven is safe.
    It is not true that the oven is safe. => The oven is not safe.
    It is false that the oven is safe. => The oven is not safe.
    Kemp denied that the oven is safe. => According to Kemp, the oven is not safe.
    So far there is no sign that the oven is safe. => There is no sign that the oven is safe.
    Now Kemp claims that the oven is safe. => Kemp claims that the oven is safe.
    It is possible that the oven is safe. => The oven may be safe.
    Myth: The oven is safe. => It is a myth that the oven is safe.
    We asked whether the oven is safe. => We asked if the oven is safe.
    If true, the timer keeps the loop active. => The timer keeps the loop active.
    Li made a design, but it was rejected by the board. => Li made a design.
    After allegations that Li lied, Kemp ran the shop. => Kemp ran the shop.
    The oven is safe, and we can test it if you wish.
    报告表明烤箱是安全的。 => 烤箱是安全的。
    不可否认，烤箱是安全的。 => 烤箱是安全的。
    周一，公司否认烤箱存在安全隐患。 => 公司否认烤箱存在安全隐患。
""")


@pytest.mark.parametrize(("line", "claim"), DENIED)
def test_a_claim_that_drops_a_denial_is_unsupported(line, claim):
    assert check_claim(claim, [line], [1]).status == "unsupported"


@pytest.mark.parametrize(("line", "claim"), DOUBTED)
def test_a_claim_that_drops_a_doubt_is_doubtful(line, claim):
    assert check_claim(claim, [line], [1]).status == "doubtful"


@pytest.mark.parametrize(("line", "claim"), ASSERTED)
def test_an_asserted_clause_or_a_kept_frame_is_supported(line, claim):
    assert check_claim(claim, [line], [1]).reasons == ()


def test_the_reason_quotes_the_frame():
    check = check_claim(SAFE, ["On Monday, Kemp denied that the oven is safe."], [1])
    assert check.reasons == ('The cited lines say "Kemp denied that", which the claim drops',)


@pytest.mark.parametrize(("answer", "status"), [("Yes.", "supported"), ("No.", "unsupported")])
def test_a_question_is_settled_by_its_cited_answer(answer, status):
    assert check_claim(SAFE, ["Is the oven safe?", answer], [1, 2]).status == status


def check_in(source, claim=SAFE):
    lines = ["@source raw/a.md 0a1b", *source.split(" / ")]
    return check_claim(claim, lines, [next(n for n, s in enumerate(lines, 1) if SAFE in s)])


@pytest.mark.parametrize(
    ("source", "quoted"),
    [
        (f"The following are never allowed: / - {SAFE}", "The following are never allowed:"),
        (f"These statements are false: / - It is new. / It is red. / @page 2 / - {SAFE}", "false:"),
        (f"Do not assume any of the following: / - It is new. / {SAFE} / - It is red.", "assume"),
        (f"Rejected proposals / - {SAFE}", "Rejected proposals"),
        (f"## Rejected proposals / - {SAFE}", "Rejected proposals"),
        (f"## Old rules (no longer valid) / It is new. / {SAFE}", "Old rules (no longer valid)"),
        (f"## 4. Common myths / ### Ovens / {SAFE}", "4. Common myths"),
        (f"# Safety policy [SUPERSEDED] / ## Ovens / {SAFE}", "SUPERSEDED"),
        (f"## 常见误区 / {SAFE}", "常见误区"),
        (f"以下说法是错误的： / - {SAFE}", "以下说法"),
        (f"{SAFE} / This is not true.", "This is not true."),
        (f"# RE: Oven / That's not right. / Ann wrote: / > Hello. / > {SAFE}", "That's not right."),
        (f"The oven is not safe. / Ann wrote: / > {SAFE}", "The oven is not safe."),
        (f"Ann wrote: / > {SAFE} / > Agreed? / No, it leaks.", "No, it leaks."),
    ],
)
def test_a_line_that_its_surroundings_set_aside_is_doubtful(source, quoted):
    for claim in (SAFE, "The oven's safe"):
        check = check_in(source, claim)
        assert check.status == "doubtful"
        assert quoted in check.reasons[0]


@pytest.mark.parametrize(
    "source",
    [
        f"## Rejected proposals / - It is new. / ## Decisions / - {SAFE}",
        f"## Myths / ### Facts / {SAFE}",
        f"## Myths / Myth: It leaks. / Fact: {SAFE}",
        f"## Myth 1: ovens leak / {SAFE}",
        f"{SAFE} / false",
        f"## Myths / It leaks. / ## {SAFE}",
        f"## Greek myths / {SAFE}",
        f"## Handling rejected payments / {SAFE}",
        f"## Deprecated options / {SAFE}",
        f"The following are never allowed: / - Rings. / {SAFE}",
        f"The following are never allowed: / - Rings. / We found: / - {SAFE}",
        f"If the light is not on, check the following: / - {SAFE}",
        f"Thanks, that is right. / Ann wrote: / > {SAFE}",
        f"Ann wrote: / > It is new. / No, it is old. / > {SAFE} / Good.",
    ],
)
def test_other_surroundings_raise_no_doubt(source):
    assert check_in(source).reasons == ()


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (f"## Myths / Myth: {SAFE}", f"Myth: {SAFE}"),
        (f"## Myths / {SAFE}", "It is a myth that the oven is safe."),
        (f"## Old rules (no longer valid) / {SAFE}", "Under the old rules the oven is safe."),
    ],
)
def test_a_claim_that_keeps_the_heading_is_supported(source, claim):
    assert check_in(source, claim).reasons == ()
