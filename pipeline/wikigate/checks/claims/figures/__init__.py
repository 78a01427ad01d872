"""Numbers, amounts and dates, however they are spelled."""
