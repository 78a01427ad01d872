"""One reader per format: `read(data, document)` writes what a person would see."""
