"""`doctor`."""

from argparse import Namespace

from wikigate.cli.output import Output
from wikigate.workflows.github.doctor import doctor


def run_doctor(options: Namespace, output: Output) -> int:
    found = doctor(options.folder, options.model)
    output.result({"checks": found}, (f"{d.state:<8}{d.subject}: {d.message}" for d in found))
    return int(any(diagnosis.state == "problem" for diagnosis in found))
