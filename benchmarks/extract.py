"""Extraction beside default markitdown, and how it scales. Run: python benchmarks/extract.py

Needs `pip install "markitdown[pdf,docx,pptx,xlsx,xls]"`. Each reading runs in a process of its
own, so the CPU time includes imports and the peak memory is that reading's alone.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import openpyxl
import pypdfium2

DATA = Path(__file__).parent.parent / "tests" / "sources" / "data"
SAMPLES = [
    "inputs/long_200.pdf", "inputs/two_column_plus_table.pdf", "inputs/cp1252_pound.txt",
    "inputs/mail_qp.eml", "inputs/meeting.vtt", "exports/report.md",
    "exports/report.html", "exports/report.docx", "exports/report.epub", "exports/report.rtf",
    "exports/deck.pptx", "exports/book.xlsx", "exports/book.xls", "exports/message.msg",
]  # fmt: skip
READERS = {
    "wikigate": (
        "from wikigate.sources.extract import extract",
        "extract(path.name, path.read_bytes())",
    ),
    "markitdown": ("from markitdown import MarkItDown", "MarkItDown().convert_local(path)"),
}
PROGRAM = """
import os, pathlib, re, resource, sys, time
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
path = pathlib.Path(sys.argv[1])
{}
{}
peak = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]
child = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.process_time() + child.ru_utime + child.ru_stime, (int(peak) + child.ru_maxrss) / 1024)
"""


def measure(reader: str, path: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    command = [sys.executable, "-c", PROGRAM.format(*READERS[reader]), str(path)]
    seconds, megabytes = map(float, subprocess.check_output(command).split())
    return seconds, megabytes


def long_pdf(folder: Path, copies: int) -> Path:
    path, pdf = folder / f"{200 * copies}-pages.pdf", pypdfium2.PdfDocument.new()
    for _ in range(copies):
        pdf.import_pages(pypdfium2.PdfDocument(DATA / SAMPLES[0]))
    pdf.save(path)
    return path


def long_sheet(folder: Path, rows: int) -> Path:
    path, book = folder / f"{rows}-rows.xlsx", openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["Id", "Part", "Site", "Quantity", "Price", "Bin", "Weight", "Note"])
    for n in range(rows):
        sheet.append([n, f"Part {n}", "North", n % 97, n / 8, f"B{n % 50}", n * 0.37, "Checked"])
    book.save(path)
    return path


def long_texts(folder: Path) -> list[Path]:
    prose = "The north pump moved {} litres. Dr. Okafor found no fault in it."
    texts = {
        "long.md": "\n\n".join(prose.format(n) for n in range(10_000)),
        "long.html": "".join(f"<p>{prose.format(n)}</p>" for n in range(10_000)),
        "long.csv": "id,note\n" + "".join(f"{n},{prose.format(n)}\n" for n in range(10_000)),
        "long.txt": "\n\n".join(prose.format(n) for n in range(10_000)),
        "long.json": json.dumps([{"id": n, "note": prose.format(n)} for n in range(10_000)]),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [folder / name for name in texts]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sheet, pdf = long_sheet(folder, 10_000), long_pdf(folder, 1)
        print("| File | Times faster than markitdown | Peak MB | markitdown's peak MB |")
        for path in [*(DATA / sample for sample in SAMPLES), *long_texts(folder), sheet]:
            (ours, our_peak), (theirs, their_peak) = (measure(reader, path) for reader in READERS)
            print(f"| {path.name} | {theirs / ours:.1f} | {our_peak:.0f} | {their_peak:.0f} |")
        print("\n| File | CPU time against a file a tenth its size | Peak MB |")
        for small, large in ((pdf, long_pdf(folder, 10)), (sheet, long_sheet(folder, 100_000))):
            (base, _), (seconds, peak) = measure("wikigate", small), measure("wikigate", large)
            print(f"| {large.name} | {seconds / base:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
