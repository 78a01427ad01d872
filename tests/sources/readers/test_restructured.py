from tests.support.sources import evidence_of, lines_of

MANUAL = r"""
=====
Pumps
=====

:Owner: Ada

.. A private remark.

.. |firm| replace:: Halden Foods

Limits
------

|firm| holds 10\ :sup:`3` litres [#]_, and should call
``drain`` first. See :ref:`the rules <rules>` and `the site <http://example.org>`_::

    drain --all. Now

.. [#] When full.

.. warning:: Close the
   inlet first.

.. py:function:: drain(tank)
   :noindex:

   Empties it.

.. code-block:: python
   :linenos:

   x = 1

.. figure:: tank.png
   :width: 10

   The tank.

3. Go.
4. Stop.

===== ===
Part  Qty
===== ===
Valve 3
===== ===

+---+---+
| broken 7 |
"""


def test_markup_is_read_as_rendered_and_what_cannot_be_parsed_is_kept():
    evidence = evidence_of("a.rst", MANUAL)
    assert list(evidence.lines[1:]) == [
        *["# Pumps", "Owner: Ada", "## Limits"],
        "Halden Foods holds 10³ litres [1], and should call drain first.",
        *["See the rules and the site:", "drain --all. Now", "- [1] When full."],
        *["Warning: Close the inlet first.", "Function: drain(tank)", "Empties it.", "x = 1"],
        *["Figure: The tank.", "- 3. Go.", "- 4. Stop.", "Part: Valve | Qty: 3"],
        *["+---+---+", "| broken 7 |"],
    ]
    assert evidence.warnings == (
        "Left out: comments (1).",
        "Left out: pictures, which are not read (1).",
    )


def test_directives_read_neither_other_files_nor_the_clock(tmp_path):
    other = tmp_path / "other.csv"
    other.write_text("Elsewhere")
    text = (
        f".. include:: {other}\n\n.. csv-table::\n   :file: {other}\n\n"
        f".. raw:: html\n   :file: {other}\n\n.. |year| date:: %Y\n\nMade in |year|."
    )
    lines = lines_of("a.rst", text)
    assert "Elsewhere" not in " ".join(lines)
    assert lines[-1] == "Made in |year|."
