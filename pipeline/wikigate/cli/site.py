"""`site`."""

import sys
from argparse import Namespace
from contextlib import suppress

from wikigate.cli.collecting import rare_collections
from wikigate.cli.common import connect
from wikigate.cli.output import Output
from wikigate.errors import UsageError
from wikigate.phrases import counted
from wikigate.reading.opening.library import Address
from wikigate.workflows.upkeep.site import DEFAULT_FOLDER, Site


@rare_collections()
def run_site(options: Namespace, output: Output) -> int:
    if options.serve and options.out:
        raise UsageError("--serve writes no files. Leave out --serve or --out.")
    if options.change:
        # A pull request's number becomes its branch, which is fetched.
        connect(options)
    site = Site(Address.parse(options.wiki or ".", options.folder), options.change, options.title)
    if options.serve:
        return _serve(site, options.port, output)
    written = site.write(options.folder / (options.out or DEFAULT_FOLDER))
    for path in written.kept:
        output.warn(f"{path} is no longer part of the site. It was edited, so it was not deleted.")
    line = f"Wrote {counted(written.pages, 'page')} to {written.folder}. Open its index.html."
    output.result(written, [line])
    return 0


def _serve(site: Site, port: int, output: Output) -> int:
    from wikigate.reading.site.preview import Preview

    with Preview(site.files, port) as server, suppress(KeyboardInterrupt):
        output.result({"url": server.url}, [f"Serving {server.url} until you press Ctrl-C."])
        sys.stdout.flush()
        server.serve_forever()
    return 0
