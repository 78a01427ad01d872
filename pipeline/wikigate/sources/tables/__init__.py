"""From rows of cells, in any format, to lines that carry their column names."""
