- branch: wikigate/bees-5d44bddf
  title: Ingest Bees
  author: github-actions[bot]
  state: open
  labels:
  - wikigate
  body: '**Ready to merge.** Every check passed, and nothing needs special attention.

    2 claims on 2 pages, 1 of them new.


    ### Source


    - [raw/bees.txt](https://github.example/acme/wiki/blob/d3e54715949f7eefe1ce7f8fd544daf2b1f81479/raw/bees.txt), read to its end and drawn on in full.


    ### Pages and claims


    **[Tarn Orchard](https://github.example/acme/wiki/blob/d3e54715949f7eefe1ce7f8fd544daf2b1f81479/wiki/entities/tarn-orchard.md)** (updated)


    - Tarn Orchard keeps 14 hives. `bb2e76` (word for word, [line 2](https://github.example/acme/wiki/blob/d3e54715949f7eefe1ce7f8fd544daf2b1f81479/wiki/.evidence/bees.txt.txt#L2))

    - Tarn Orchard sells 63 jars of honey a month. `237269` (word for word, [line 3](https://github.example/acme/wiki/blob/d3e54715949f7eefe1ce7f8fd544daf2b1f81479/wiki/.evidence/bees.txt.txt#L3))


    **[Bees](https://github.example/acme/wiki/blob/d3e54715949f7eefe1ce7f8fd544daf2b1f81479/wiki/documents/bees.md)** (new): What the wiki takes from raw/bees.txt.


    ### Record


    - Log entry: Ingest: Bees. Updated Tarn Orchard.

    - Gate: passed. Claims were checked by rules and by scripted.

    - Contract version 3. Model: scripted, 2 calls, 859 tokens in and 88 out, 0 s, cost 0.0024.

    - An audit of 1 heavily linked page found nothing.

    - Everything in detail: [wiki/.changes/2027-01-02-bees-5d44bddf.yaml](https://github.example/acme/wiki/blob/d3e54715949f7eefe1ce7f8fd544daf2b1f81479/wiki/.changes/2027-01-02-bees-5d44bddf.yaml)


    Merge to accept (or comment `/wiki merge`), or close to reject. To change it, edit the pages on this branch, or comment `/wiki drop ID`, `/wiki keep ID` or `/wiki revise INSTRUCTION`.


    <!-- wikigate eJwtjlFqwzAQRO+y36bBlhRZuUoJYVfarU3VKkjruhBy98iln/PgzcwDFsYEF0iGnfWjCzaIZxYeI3uZJTlrE8pEo8yj9QEGiOXrjpUPq6cF260p6tbgonXjATIS557eYV8/1w9UhusArWw18oEfcEddul1xPxFze9Nf7U2UC3VK5FyIaMX0A+Isk59mz0m8JzRBIsk54HnuRl6//xqnwfQFLYr59s/Ms5Pyw1Vy2Y+nzxfDrkn9 -->'
- branch: wikigate/gossip-4b36bbfa
  title: Ingest Gossip
  author: github-actions[bot]
  state: closed
  labels:
  - wikigate
  body: '**Ready to merge.** Every check passed, and nothing needs special attention.

    1 claim on 2 pages, 1 of them new.


    ### Source


    - [raw/gossip.txt](https://github.example/acme/wiki/blob/082fa38abfb84ac163b2cccb9c6e205c7b1eaaa4/raw/gossip.txt), read to its end and drawn on in full.


    ### Pages and claims


    **[Tarn Orchard](https://github.example/acme/wiki/blob/082fa38abfb84ac163b2cccb9c6e205c7b1eaaa4/wiki/entities/tarn-orchard.md)** (updated)


    - Tarn Orchard may be haunted by 2 owls. `c33e7f` (word for word, [line 2](https://github.example/acme/wiki/blob/082fa38abfb84ac163b2cccb9c6e205c7b1eaaa4/wiki/.evidence/gossip.txt.txt#L2))


    **[Gossip](https://github.example/acme/wiki/blob/082fa38abfb84ac163b2cccb9c6e205c7b1eaaa4/wiki/documents/gossip.md)** (new): What the wiki takes from raw/gossip.txt.


    ### Record


    - Log entry: Ingest: Gossip. Updated Tarn Orchard.

    - Gate: passed. Claims were checked by rules and by scripted.

    - Contract version 3. Model: scripted, 2 calls, 826 tokens in and 66 out, 0 s, cost 0.0022.

    - An audit of 1 heavily linked page found nothing.

    - Everything in detail: [wiki/.changes/2027-01-02-gossip-4b36bbfa.yaml](https://github.example/acme/wiki/blob/082fa38abfb84ac163b2cccb9c6e205c7b1eaaa4/wiki/.changes/2027-01-02-gossip-4b36bbfa.yaml)


    Merge to accept (or comment `/wiki merge`), or close to reject. To change it, edit the pages on this branch, or comment `/wiki drop ID`, `/wiki keep ID` or `/wiki revise INSTRUCTION`.


    <!-- wikigate eJwtjlFOwzAQRO+y3xHYmzZxepUKVbvLuokwOLI3BKnq3XEQn/OkeTMPmJXe4QIuYKQ+EEcOJxI/9IwiwpMMiu4sI3slohN0IPlzpaJHq6WZ6q0a2VbhYmXTDhKxppausC8fy51M4a2DmrcieuAHrGRzaxfaX++51mV9sR9rLk6ZG/c6eeERR2VWwsiKZzep70MM4ikO4kZy7viSlq8/J3bYNiwbpds/w2cj+VtLTHk/vj5/AcIxSuU= -->'
- branch: wikigate/stalls-9b432f04
  title: Ingest Stalls
  author: github-actions[bot]
  state: open
  labels:
  - wikigate
  - 'wikigate: audit'
  body: "**Needs your attention:** 1 audit finding.\n1 claim on 2 pages, 1 of them new.\n\n### Audit\n\nThis adds to 1 heavily linked page, so an audit ran: 1 finding.\nBy rules and scripted.\n\n- These conflict, and no page says that they do. (the model's view)\n  - [wiki/entities/ember-market.md:17](https://github.example/acme/wiki/blob/c4225574fd91561123486b6900e3383ee9f037cc/wiki/entities/ember-market.md?plain=1#L17): Ember Market pays by the grade of the fruit.\n  - [wiki/entities/quince-growers.md:29](https://github.example/acme/wiki/blob/c4225574fd91561123486b6900e3383ee9f037cc/wiki/entities/quince-growers.md?plain=1#L29): Quince Growers sells its fruit through Ember Market.\n\n### Source\n\n- [raw/stalls.txt](https://github.example/acme/wiki/blob/c4225574fd91561123486b6900e3383ee9f037cc/raw/stalls.txt), read to its end and drawn on in full.\n\n### Pages and claims\n\n**[Ember Market](https://github.example/acme/wiki/blob/c4225574fd91561123486b6900e3383ee9f037cc/wiki/entities/ember-market.md)**\
    \ (updated)\n\n- Ember Market has 38 stalls. `7b053e` (word for word, [line 2](https://github.example/acme/wiki/blob/c4225574fd91561123486b6900e3383ee9f037cc/wiki/.evidence/stalls.txt.txt#L2))\n\n**[Stalls](https://github.example/acme/wiki/blob/c4225574fd91561123486b6900e3383ee9f037cc/wiki/documents/stalls.md)** (new): What the wiki takes from raw/stalls.txt.\n\n### Record\n\n- Log entry: Ingest: Stalls. Updated Ember Market.\n- Gate: passed. Claims were checked by rules and by scripted.\n- Contract version 3. Model: scripted, 2 calls, 815 tokens in and 63 out, 0.0 s, cost 0.0021.\n- The audit, apart from that: 1 call, 149 tokens in and 6 out, cost 0.0003.\n- Everything in detail: [wiki/.changes/2027-01-02-stalls-9b432f04.yaml](https://github.example/acme/wiki/blob/c4225574fd91561123486b6900e3383ee9f037cc/wiki/.changes/2027-01-02-stalls-9b432f04.yaml)\n\nMerge to accept (or comment `/wiki merge`), or close to reject. To change it, edit the pages on this branch, or comment `/wiki drop\
    \ ID`, `/wiki keep ID` or `/wiki revise INSTRUCTION`.\n\n<!-- wikigate eJw1jl1OxDAMhK+C/FxBm//0KgitnMSlFWGzSlKKtNq74yJ484xmPs8dVsIEM0QlhNZWLclP2kyTkMqZYPw4kpROEvlllDZGGCCWzxtWOlusVmyX1rHvDeZedxogY6DM6hWO7WN7x04c+z/nJ9zT1uFtgFb2GukM3uGGfWVexeOFYTm35/7duRZyCewLKQMmbQ0RootiCtZr4VGHlEyMWqTFOasUN/J2/WWKQfCPXph2+fPEg53yRXXJ5TjXP34AxH1PEQ== -->"
- branch: wikigate/leaflet-f524b643
  title: Ingest Leaflet
  author: github-actions[bot]
  state: closed
  labels:
  - wikigate
  - 'wikigate: audit'
  body: "**Needs your attention:** 2 audit findings.\n1 claim on 2 pages, 1 of them new.\n\n### Audit\n\nThis adds to 1 heavily linked page, so an audit ran: 2 findings.\nBy rules and scripted.\n\n- These conflict, and no page says that they do. (the model's view)\n  - [wiki/entities/ember-market.md:17](https://github.example/acme/wiki/blob/209c5d45286ff0cef21b4a832a0485201e874d8a/wiki/entities/ember-market.md?plain=1#L17): Ember Market pays by the grade of the fruit.\n  - [wiki/entities/quince-growers.md:29](https://github.example/acme/wiki/blob/209c5d45286ff0cef21b4a832a0485201e874d8a/wiki/entities/quince-growers.md?plain=1#L29): Quince Growers sells its fruit through Ember Market.\n- These conflict, and no page says that they do. (the model's view)\n  - [wiki/entities/ember-market.md:16](https://github.example/acme/wiki/blob/209c5d45286ff0cef21b4a832a0485201e874d8a/wiki/entities/ember-market.md?plain=1#L16): Ember Market opens on 4 days a week.\n  - [wiki/entities/ember-market.md:26](https://github.example/acme/wiki/blob/209c5d45286ff0cef21b4a832a0485201e874d8a/wiki/entities/ember-market.md?plain=1#L26):\
    \ Ember Market welcomes 7 coaches a day.\n\n### Source\n\n- [raw/leaflet.txt](https://github.example/acme/wiki/blob/209c5d45286ff0cef21b4a832a0485201e874d8a/raw/leaflet.txt), read to its end and drawn on in full.\n\n### Pages and claims\n\n**[Ember Market](https://github.example/acme/wiki/blob/209c5d45286ff0cef21b4a832a0485201e874d8a/wiki/entities/ember-market.md)** (updated)\n\n- Ember Market welcomes 7 coaches a day. `86e52a` (word for word, [line 2](https://github.example/acme/wiki/blob/209c5d45286ff0cef21b4a832a0485201e874d8a/wiki/.evidence/leaflet.txt.txt#L2))\n\n**[Leaflet](https://github.example/acme/wiki/blob/209c5d45286ff0cef21b4a832a0485201e874d8a/wiki/documents/leaflet.md)** (new): What the wiki takes from raw/leaflet.txt.\n\n### Record\n\n- Log entry: Ingest: Leaflet. Updated Ember Market.\n- Gate: passed. Claims were checked by rules and by scripted.\n- Contract version 3. Model: scripted, 2 calls, 824 tokens in and 66 out, 0 s, cost 0.0022.\n- The audit, apart from that:\
    \ 1 call, 143 tokens in and 6 out, cost 0.0003.\n- Everything in detail: [wiki/.changes/2027-01-02-leaflet-f524b643.yaml](https://github.example/acme/wiki/blob/209c5d45286ff0cef21b4a832a0485201e874d8a/wiki/.changes/2027-01-02-leaflet-f524b643.yaml)\n\nMerge to accept (or comment `/wiki merge`), or close to reject. To change it, edit the pages on this branch, or comment `/wiki drop ID`, `/wiki keep ID` or `/wiki revise INSTRUCTION`.\n\n<!-- wikigate eJw1jMsOwiAQRX/FzLpRimCRXzHGDMNgG9vQ8LAL479LF+7uSc65HxgZPViQ4kraKy3NJQRBHGTvFJqzRKGMlqJnMyhvEDqguKyYeK8ajZgfuWCpGWxJlTuY0fHc6Abb9JqeWLhp/2kPWP1U4N5BjjUR72KD+OYU5ri108RrTCWftDKDpBCIhDsuHr4/3j829A== -->"
