import io

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Inches

from tests.support.sources import evidence_of

WHITE, NAVY = RGBColor(255, 255, 255), RGBColor(0, 0, 80)


def write(slide, left, top, text):
    box = slide.shapes.add_textbox(Inches(left), Inches(top), Inches(2), Inches(0.5))
    box.text_frame.text = text
    return box.text_frame.paragraphs[0].font.color


def paint(fill, colour):
    fill.solid()
    fill.fore_color.rgb = colour


def read(deck):
    file = io.BytesIO()
    deck.save(file)
    return evidence_of("a.pptx", file.getvalue())


def test_colour_is_judged_against_what_lies_behind_each_shape():
    deck = Presentation()
    plain, dark = (deck.slides.add_slide(deck.slide_layouts[6]) for _ in range(2))
    paint(plain.shapes.add_shape(1, 0, 0, Inches(4), Inches(3)).fill, NAVY)
    write(plain, 1, 1, "On the shape").rgb = WHITE
    write(plain, 1, 2, "No").rgb = NAVY
    write(plain, 6, 1, "No").rgb = WHITE
    write(plain, 6, 2, "No").theme_color = MSO_THEME_COLOR.BACKGROUND_1
    paint(dark.background.fill, NAVY)
    write(dark, 1, 1, "On the background").rgb = WHITE
    write(dark, 1, 2, "No").rgb = NAVY
    evidence = read(deck)
    assert evidence.lines[1:] == ("@slide 1", "On the shape", "@slide 2", "On the background")
    assert evidence.warnings == ("Left out: hidden text (4).",)


def test_a_masters_background_shows_white_text():
    deck = Presentation()
    paint(deck.slide_master.background.fill, NAVY)
    write(deck.slides.add_slide(deck.slide_layouts[6]), 1, 1, "Shown").rgb = WHITE
    assert read(deck).lines[2:] == ("Shown",)


def test_shapes_are_read_downwards_and_columns_stay_together():
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    for left, top, text in [(1, 3, "B"), (1, 1, "A"), (6, 1, "C"), (6, 3, "D")]:
        write(slide, left, top, text)
    assert read(deck).lines[2:] == ("A", "B", "C", "D")
