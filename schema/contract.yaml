# yaml-language-server: $schema=contract.schema.json
#
# What a change to this wiki may do. wikigate reads it from the base branch only.
# To change it: raise the version, add a note to CHANGELOG.md, and run `wikigate init`
# to write AGENTS.md again.
version: 1

# The model reads these two when it decides what to keep.
purpose: A team's knowledge, with every claim traced to its source.
language: English

folders:
  sources: raw
  wiki: wiki

# How a claim links to another page: markdown, or wikilinks, which GitHub does not follow.
links: markdown

# Sources to skip, such as [drafts, "*.log"].
exclude: []

page_types:
  Document:
    folder: documents
    description: One summary per source.
    role: summary
    required: [title, description]
  Entity:
    folder: entities
    description: People, organisations, products and systems.
    required: [title, description]
  Concept:
    folder: concepts
    description: Ideas, terms and processes.
    required: [title, description]
  Synthesis:
    folder: syntheses
    description: Answers that draw on several pages.
    role: synthesis
    required: [title, description]

# The tags that a plan may give to a page.
tags: []

# What `wikigate page link` may record in a page's frontmatter.
relations:
  revises: This page is a later version of the other.
  follows: This page comes after the other in a series.
  review_of: This page assesses the other.

# Model tokens per audit. An ingest also audits each page that it adds to and that at least
# hub_links other pages link to; 0 turns that off.
audit:
  tokens: 50000
  hub_links: 8

operations:
  ingest: [create, extend, dispute, withdraw]
  apply: [create, extend, dispute, withdraw]
  undo: [withdraw]
  page: [merge, split, rename, retire, tidy, link, migrate]
  promote: [create, extend, dispute]

# Pages, claims, tokens and cost count per change; a long source becomes several changes.
limits:
  pages: 40
  claims: 200
  tokens: 200000
  # cost: 0.50
  source_tokens: 1000000
  open_changes: 20
  # page_words: 2000

# Per million tokens. With prices, reviews show what a change cost.
# prices: {input: 2.50, output: 10.00}

# Severity by lint rule: error, warning or off.
lint: {}

# Deletions, reorganisations, and changes to more than broad_pages existing pages go to the owners.
review:
  owners: []
  broad_pages: 15

# If the claims draw on less than this share of a source's lines, the model is asked once
# more, about the lines with figures or names that it passed over. 0 turns that off.
coverage: 0.5

# House style, given to the model word for word.
guidance: ""

# What `ask` says when it finds no answer.
not_found: The wiki does not cover this.
