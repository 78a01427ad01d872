"""From a file's bytes to its evidence.

`extract` passes the file through `guards`, and the `registry` picks one of the `readers`. That
writes to a `Document` with the help of `layout`, `lettering` and `tables`. The document joins
wrapped lines, splits sentences and redacts secrets, which gives the lines of the `Evidence`.
"""
