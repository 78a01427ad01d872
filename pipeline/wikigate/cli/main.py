"""The entry point. It imports a command's code only after the arguments have chosen one."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from wikigate.cli.arguments import parser
from wikigate.cli.output import Output, ProgressFormatter, show_crash
from wikigate.errors import UsageError, WikigateError

_INTERRUPTED = 130
# Collecting garbage while the process ends would add a tenth to a quick command.
atexit.register(gc.freeze)
# So would the usual pace of collecting, while the libraries load.
gc.set_threshold(200_000, 1, 1)


def main(arguments: Sequence[str] | None = None) -> int:
    sys.excepthook = show_crash
    options = parser().parse_args(arguments)
    output = Output(getattr(options, "output", "text") == "json")
    handler, log = logging.StreamHandler(sys.stderr), logging.getLogger("wikigate")
    handler.setFormatter(ProgressFormatter())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    options.folder = Path(getattr(options, "folder", "."))
    try:
        if not options.folder.is_dir() and options.command != "init":
            raise UsageError(f"-C {options.folder}: there is no such folder.")
        module = import_module(f"wikigate.cli.{options.module}")
        code: int = getattr(module, f"run_{options.function}")(options, output)
        sys.stdout.flush()
    except WikigateError as error:
        output.fail(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        output.fail("Interrupted. Finished changes are kept; run the command again to go on.")
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if not isinstance(error, OSError) and type(error).__module__ not in ("pygit2", "_pygit2"):
            raise
        output.fail(f"{error}. Check the disk, the permissions and the repository, then try again.")
        return 1
    return code
