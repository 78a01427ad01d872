"""The one way in which Jinja is set up."""

from functools import cache
from typing import Any

import jinja2

from wikigate.phrases import counted, listed


@cache
def templates(package: str, **options: Any) -> jinja2.Environment:
    """Those in the package's `templates` folder. Values are escaped in the `.html` ones."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=jinja2.select_autoescape(["html"]),
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        **options,
    )
    environment.globals |= {"counted": counted, "listed": listed}
    return environment
