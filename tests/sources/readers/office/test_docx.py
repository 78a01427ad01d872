from tests.support.sources import docx, evidence_of, lines_of


def paragraph(text, properties="", run=""):
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:rPr>{run}</w:rPr><w:t>{text}</w:t></w:r></w:p>"


def test_clauses_carry_the_numbers_that_word_shows():
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (style, text) in enumerate(
            [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
        )
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    body = "".join(
        paragraph("Term", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>')
        for depth in (0, 1, 2, 2, 1, 0, 1)
    )
    assert lines_of("a.docx", docx(body, numbering=numbering)) == [
        f"- {number} Term" for number in ("1.", "1.1", "(i)", "(ii)", "1.2", "2.", "2.1")
    ]


def test_text_hidden_by_style_colour_or_size_is_left_out():
    styles = (
        '<w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    )
    white = '<w:color w:val="FFFFFF"/>'
    body = [
        paragraph("No", '<w:pStyle w:val="B"/>'),
        paragraph("No", run=white),
        paragraph("No", run='<w:sz w:val="2"/>'),
        paragraph("On dark", '<w:shd w:fill="000033"/>', white),
        paragraph("Shown again", '<w:pStyle w:val="B"/>', '<w:vanish w:val="0"/>'),
    ]
    evidence = evidence_of("a.docx", docx("".join(body), styles=styles))
    assert evidence.lines[1:] == ("On dark", "Shown again")
    assert evidence.warnings == ("Left out: hidden text (3).",)


def test_text_boxes_and_symbols_are_read():
    box = f"<w:pict><w:txbxContent>{paragraph('Boxed')}</w:txbxContent></w:pict>"
    body = f'<w:p><w:r><w:sym w:font="Symbol" w:char="F0B3"/><w:t>5</w:t>{box}</w:r></w:p>'
    assert lines_of("a.docx", docx(body)) == ["≥5", "Boxed"]


def test_colour_is_judged_against_what_lies_behind_each_run():
    white, black = '<w:color w:val="FEFEFE"/>', '<w:color w:val="000000"/>'
    picture = '<w:p><w:r><w:drawing><w:anchor behindDoc="1"/></w:drawing></w:r></w:p>'
    styles = (
        '<w:style w:styleId="Grid"/><w:style w:styleId="Dark">'
        '<w:tblStylePr><w:tcPr><w:shd w:fill="000033"/></w:tcPr></w:tblStylePr></w:style>'
    )
    tables = (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/></w:tblPr>'
        f"<w:tr><w:tc>{paragraph(style, run=white)}</w:tc></w:tr></w:tbl>"
        for style in ("Grid", "Dark")
    )
    body = [
        picture + paragraph("Cover", run=white),
        '<w:p><w:r><w:br w:type="page"/></w:r></w:p>',
        paragraph("No", run=white),
        paragraph("No", run='<w:color w:val="000000" w:themeColor="background1"/>'),
        paragraph("No", run=black + '<w:highlight w:val="black"/>'),
        *tables,
    ]
    assert lines_of("a.docx", docx("".join(body), styles=styles)) == ["Cover", "Dark"]
