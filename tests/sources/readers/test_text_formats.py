import json

import pytest

from tests.support.sources import evidence_of, lines_of

NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": ["# Flow\n", "It is *low*."]},
        {
            "cell_type": "code",
            "source": "if x:\n    print(x)",
            "outputs": [{"text": ["\x1b[32m40\x1b[0m\n"]}, {"data": {"image/png": "AAAA"}}],
        },
    ]
}
MAIL = """Subject: Re: pump
Content-Type: multipart/alternative; boundary=b

--b
Content-Type: text/plain

Words that no mail program shows.
--b
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<p>It costs =805.<span style=3D"display:none">Preview</span></p>
--b--
"""
CASES = {
    "inline.md": (
        "A **bold** [link](http://x) &amp; `a<b>` in List<String>.<!-- no --> <i hidden>No.</i>",
        ["A bold link & a<b> in List<String>."],
    ),
    "blocks.md": (
        "---\ndate: 2026-03-04\n---\n## Steps\n3. Go. Stop.\n\n```\n  x = 1. Y\n\n```\n",
        ["date: 2026-03-04", "## Steps", "- 3. Go.", "Stop.", "  x = 1. Y"],
    ),
    "fields.md": (
        "**Owner:** Ada\n**Due:** May\n\nSigned by Halden\nFoods.[^n]\n\n[^n]: In Leeds.",
        ["Owner: Ada", "Due: May", "Signed by Halden Foods.[1]", "- [1] In Leeds."],
    ),
    "wrapped.txt": (
        "Notes\n=====\n\nThe contract was signed last week by Halden\nFoods and covers main-\n"
        "tenance.\n\n* One\n  more\n* Two.\n\napples\npears",
        [
            "# Notes",
            "The contract was signed last week by Halden Foods and covers maintenance.",
            *["- One more", "- Two.", "apples", "pears"],
        ],
    ),
    "log.txt": (
        "2026-03-04 10:00 pump started without any fault\n2026-03-04 10:05 pump stopped.",
        ["2026-03-04 10:00 pump started without any fault", "2026-03-04 10:05 pump stopped."],
    ),
    "table.txt": (
        "Part    Qty   Price\n-----   ---   -----\nValve   3     4.50\nHose          12.75",
        ["Part: Valve | Qty: 3 | Price: 4.50", "Part: Hose | Price: 12.75"],
    ),
    "styles.html": (
        "<style>@media print{p{display:none}} .a .b{visibility:hidden} .c{color:#fff}</style>"
        "<p class=a>Shown<i class=b>no</i><i class=c>no</i><i style='font-size:0'>no</i></p>"
        "<div style='background:#003'><p class=c>On dark</p></div><nav>Home</nav>",
        ["Shown", "On dark"],
    ),
    "colours.html": (
        "<style>.a::after{content:'}'} .b{display:none!important}</style><p>Shown"
        "<i class=b style='display:inline'>no</i><i style='color:snow'>no</i>"
        "<i style='color:hsl(0 0% 100%)'>no</i><i style='display:/**/none'>no</i>"
        "<p style='color:white;background:navy'>On navy",
        ["Shown", "On navy"],
    ),
    "docbook.html": (
        "<div class=navheader>Prev</div><p>Chapter 2. Leaders<div class=navfooter>Next</div>",
        ["Chapter 2. Leaders"],
    ),
    "literal.txt": (
        "When a package wishes to divert a file from another, it should call\n"
        "`divert` to rename it. For example, to install a wrapper:",
        [
            "When a package wishes to divert a file from another, it should call `divert` to "
            "rename it.",
            "For example, to install a wrapper:",
        ],
    ),
    "headers.html": (
        "<table><tr><th rowspan=2>Site<th colspan=2>2026<tr><th>Q1<th>Q2"
        "<tr><td>North<td>1<td>2<tr hidden><td>No<td>3<td>4</table>"
        "<table><tr><th>Owner<td>Ada<tr><th>Town<td>Leeds</table>",
        ["Site: North | 2026 Q1: 1 | 2026 Q2: 2", "Owner | Ada", "Town | Leeds"],
    ),
    "shifts.html": (
        "<p>On the 1<sup>st</sup>, 10<sup>-3</sup> and 2<sup>k</sup> of CO<sub>2</sub>.",
        ["On the 1st, 10⁻³ and 2^(k) of CO₂."],
    ),
    "commas.csv": ("a;b, net\n1,5;2,5\n3,5;4,5", ["a: 1,5 | b, net: 2,5", "a: 3,5 | b, net: 4,5"]),
    "declared.csv": ("sep=:\nid:name\n007:NA", ["id: 007 | name: NA"]),
    "headless.tsv": ("Valve\t3\t4.50\nHose\t8\t1.25", ["Valve | 3 | 4.50", "Hose | 8 | 1.25"]),
    "years.csv": ("Site,2025,2026\nNorth,1,2", ["Site: North | 2025: 1 | 2026: 2"]),
    "groups.csv": (
        ",Old,,New,\nItem,Qty,Cost,Qty,Cost\nHose,1,2,3,4",
        ["Item: Hose | Old Qty: 1 | Old Cost: 2 | New Qty: 3 | New Cost: 4"],
    ),
    "fields.csv": (
        "Owner,Ada\nTown,Leeds\nDue,2026-03-04",
        ["Owner | Ada", "Town | Leeds", "Due | 2026-03-04"],
    ),
    "title.csv": (
        "Stock, March\nPart,Qty,Price\nHose,8,2\n\nPrices exclude tax",
        ["Stock | March", "Part: Hose | Qty: 8 | Price: 2", "Prices exclude tax"],
    ),
    "comment.csv": (
        "# Made today, by hand\nid,who\n1,Ann",
        ["# Made today | by hand", "id: 1 | who: Ann"],
    ),
    "preamble.csv": (
        "Exported by,Ann\nPeriod,Q1\n\nPart,Qty\nHose,8",
        ["Exported by | Ann", "Period | Q1", "Part: Hose | Qty: 8"],
    ),
    "spaced.csv": (
        "Part,Qty,Cost\nPump,5,6\n\nTap,TBC,n/a\nFan,7,8",
        [
            "Part: Pump | Qty: 5 | Cost: 6",
            "Part: Tap | Qty: TBC | Cost: n/a",
            "Part: Fan | Qty: 7 | Cost: 8",
        ],
    ),
    "digits.csv": (
        "Pump,Finish\nA,Red\nB,Blue 2\nC,Grey",
        ["Pump: A | Finish: Red", "Pump: B | Finish: Blue 2", "Pump: C | Finish: Grey"],
    ),
    "year.csv": ("Site,Lead,2026\nNorth,Ann,5", ["Site: North | Lead: Ann | 2026: 5"]),
    "person.csv": ("Name,Ann\nRole,Lead\nCity,York", ["Name | Ann", "Role | Lead", "City | York"]),
    "prices.csv": ("price\n4,50\n12,00", ["price", "4,50", "12,00"]),
    "names.csv": ("name\nSmith, John\nLee", ["name", "Smith, John", "Lee"]),
    "quotes.tsv": (
        'size\tnote\n5\t"Best" pump\n6\t"open',
        ['size: 5 | note: "Best" pump', 'size: 6 | note: "open'],
    ),
    "quoted.tsv": ('size\tnote\n5\t"two\nlines"', ["size: 5 | note: two lines"]),
    "product.md": ("It is 3*4*5 or 2**3**2, *not* 60.", ["It is 3*4*5 or 2**3**2, not 60."]),
    "abbreviations.txt": (
        "Qty. 5 came. Tel. +44 113.\n\n好了!走吧?是．完",
        ["Qty. 5 came.", "Tel. +44 113.", "好了!", "走吧?", "是．", "完"],
    ),
    "unseen.html": (
        "<div style='color:#fefefe'><p>No</p><p style='color:red'>Red</p></div>"
        "<div style='font-size:0'><p>No</p><p style='font:9pt serif'>Sized</p></div>"
        "<p style='background:#000;color:rgb(0 0 0)'>No<p style='color:rgba(0,0,0,0)'>No"
        "<p style='clip:rect(0,0,0,0)'>No<p style='opacity:.01'>No<p style='font-size:.5px'>No",
        ["Red", "Sized"],
    ),
    "boxes.html": (
        "<div class=menu><a href=a>Home</a></div><div class=menu>Soup <a href=b>£4</a></div>"
        "<div style='display:flex'><b>12</b><b>34</b></div><p>Name <input value=Ann>"
        "<ol type=a><li>One<li>Two</ol>",
        ["Soup £4", "12 34", "Name Ann", "- a. One", "- b. Two"],
    ),
    "banner.html": ("<header><h1>Pumps</h1></header><main>Text.</main>", ["# Pumps", "Text."]),
    "nested.json": (
        '{"site": "Caf\\u00e9", "geo": {"x": 1.50}, "pumps": [{"id": 7, "ok": true}]}',
        ["site: Café | geo.x: 1.50", "site: Café | pumps | id: 7 | ok: true"],
    ),
    "lines.jsonl": ('{"a": 1}\n{"a": [2, 3]}\n', ["a: 1", "a: 2, 3"]),
    "cells.ipynb": (json.dumps(NOTEBOOK), ["# Flow", "It is low.", "if x:", "    print(x)", "40"]),
    "alternative.eml": (MAIL, ["# Re: pump", "It costs €5."]),
    "quoted.eml": (
        "To: a@b.org\n\nYes.\n> Is the pump\n> ready?",
        ["To: a@b.org", "Yes.", "> Is the pump ready?"],
    ),
    "quoted-html.eml": (
        "Content-Type: text/html\n\nNo.<blockquote>It runs. It is new.<ul><li>Oil</blockquote>Bo",
        ["No.", "> It runs.", "> It is new.", "> - Oil", "Bo"],
    ),
    "comments.md": (
        "Café. %%up 5%% It is hot.%% `a` b %%\n\n%%\nOne.\n\n```\nx\n```\n%%\n\n- Go%%no%% on.",
        ["Café.", "It is hot.", "- Go on."],
    ),
    "percent-signs.md": (
        "Write 5%% or %d%% for %%USER%% in %%time or %%bash cells.\n\n"
        "Use `%% a %%` or one %% here.\n\nOne %% there.\n\n```\n%% b %%\n```\n\n    %% c %%",
        [
            "Write 5%% or %d%% for %%USER%% in %%time or %%bash cells.",
            *["Use %% a %% or one %% here.", "One %% there.", "%% b %%", "%% c %%"],
        ],
    ),
    "speakers.srt": (
        "1\n00:00:01,000 --> 00:00:03,000\nADA: We <i>agreed</i> to\n\n"
        "2\n00:01:05,000 --> 00:01:07,000\nreplace it. It leaks.\nBO: When?\n",
        [
            *["@time 00:00:01", "ADA: We agreed to replace it."],
            *["@time 00:01:05", "ADA: It leaks.", "@time 00:01:05", "BO: When?"],
        ],
    ),
    "rolling.vtt": (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \nthe<00:00:01.500><c> pump</c>\n\n"
        "00:02.000 --> 00:03.000\nthe pump\nleaks\n",
        ["@time 00:00:01", "the pump leaks"],
    ),
    "runs.rtf": (
        r"{\rtf1{\fonttbl{\f1\fcharset204 Arial;}}10{\super 3} {\v no}{\deleted 30}\u8364?5 "
        r"{\f1\'e4\'e0}{\*\unknown no} \u-10179?\u-8704?\par}",
        ["10³ €5 да 😀"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_text_reads_as_a_person_sees_it(name):
    content, expected = CASES[name]
    assert lines_of(name, content) == expected


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Это отчёт о проверке насоса."),
        ("gbk", "水泵检查完成，未发现故障。"),
        ("cp932", "ポンプの点検が完了しました。"),
        ("utf-16", "The fee is £450."),
        ("cp1252", "The fee is £450."),
    ],
)
def test_encodings(encoding, text):
    assert lines_of("a.txt", text.encode(encoding)) == [text]


def test_invalid_json_is_read_as_it_stands_with_a_warning():
    evidence = evidence_of("a.json", '{\n"a": 1,\n}')
    assert '"a": 1,' in evidence.lines
    assert "not valid JSON" in evidence.warnings[0]


def test_buttons_are_not_reported_as_unread_pictures():
    page = (
        "<p>Hi.<a href=next.html><img alt=Next></a><a href=a.png><img alt=Chart></a><img alt=Map>"
    )
    assert evidence_of("a.html", page).warnings == ("Left out: pictures, which are not read (2).",)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("windows-874", "cp874", "สวัสดี"),
        ("gb2312", "gb18030", "价格 €5 𠮷"),
        ("shift_jis", "cp932", "①価格"),
        ("no-such-charset", "utf-8", "Café"),
    ],
)
def test_mail_charsets_mean_what_they_do_to_a_browser(label, codec, text):
    mail = f"Content-Type: text/plain; charset={label}\n\n{text}".encode(codec)
    assert lines_of("a.eml", mail) == [text]


@pytest.mark.parametrize("encoding", ["base64 ", "BASE64 (binary)"])
def test_mail_is_decoded_however_its_encoding_is_typed(encoding):
    assert lines_of("a.eml", f"Content-Transfer-Encoding: {encoding}\n\nSGVsbG8u") == ["Hello."]
