- id: wikigate-lint
  name: wikigate lint
  description: Checks the structure, links and citations of a Markdown wiki.
  entry: wikigate lint
  language: python
  # A change to one file can break a link in another, and unchanged files come from the cache.
  pass_filenames: false
  always_run: true
