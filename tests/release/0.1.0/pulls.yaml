- branch: wikigate/bees-5d44bddf
  title: Ingest Bees
  author: github-actions[bot]
  state: open
  labels:
  - wikigate
  body: "**Ready to merge.** Every check passed, and nothing needs special attention.\n2 claims on 2 pages, 1 of them new.\n\n### Audit\n\nThis adds to 1 heavily linked page, so an audit ran: 0 findings.\nBy rules and scripted.\n\n### Source\n\n- [raw/bees.txt](https://github.example/acme/wiki/blob/5eaaa832d35287f4ec646b832d965b550869a5b7/raw/bees.txt), read to its end and drawn on in full.\n\n### Pages and claims\n\n**[Tarn Orchard](https://github.example/acme/wiki/blob/5eaaa832d35287f4ec646b832d965b550869a5b7/wiki/entities/tarn-orchard.md)** (updated)\n\n- Tarn Orchard keeps 14 hives. `bb2e76` (word for word, [line 2](https://github.example/acme/wiki/blob/5eaaa832d35287f4ec646b832d965b550869a5b7/wiki/.evidence/bees.txt.txt#L2))\n\n  Note: worded by Ada.\n- Tarn Orchard sells 63 jars of honey a month. `237269` (word for word, [line 3](https://github.example/acme/wiki/blob/5eaaa832d35287f4ec646b832d965b550869a5b7/wiki/.evidence/bees.txt.txt#L3))\n\n**[Bees](https://github.example/acme/wiki/blob/5eaaa832d35287f4ec646b832d965b550869a5b7/wiki/documents/bees.md)**\
    \ (new): What the wiki takes from raw/bees.txt.\n\n### Record\n\n- Log entry: Ingest: Bees. Updated Tarn Orchard.\n- Gate: passed. Claims were checked by rules and by scripted.\n- Contract version 3. Model: scripted, 2 calls, 859 tokens in and 88 out, 0.4 s, cost 0.0024.\n- Everything in detail: [wiki/.changes/2027-01-02-bees-5d44bddf.yaml](https://github.example/acme/wiki/blob/5eaaa832d35287f4ec646b832d965b550869a5b7/wiki/.changes/2027-01-02-bees-5d44bddf.yaml)\n\nMerge to accept (or comment `/wiki merge`), or close to reject. To change it, edit the pages on this branch, or comment `/wiki drop ID`, `/wiki keep ID` or `/wiki revise INSTRUCTION`.\n\n<!-- wikigate eJwtjtEOgjAMRf+lz0QNYxvwK8aQFjohLs6wIiaEf7cYH3uSe043GBkHaMEyItamHIwtax8q7l3l6ACNs2TtpXYNWvJQwIi5y4KyZGhlXriAiMRRryus02O6ozDcCshpmXs+8AYvlFErM65nYs4n+YiaKCZSSupveqyCYR+CrZi8/sBD8J7QNKGnoHFX6yJOz5+xLIwWJAnG7s/MriS9eQ4xrWqF/QtxcUT0 -->"
- branch: wikigate/gossip-4b36bbfa
  title: Ingest Gossip
  author: github-actions[bot]
  state: closed
  labels:
  - wikigate
  body: '**Ready to merge.** Every check passed, and nothing needs special attention.

    1 claim on 2 pages, 1 of them new.


    ### Audit


    This adds to 1 heavily linked page, so an audit ran: 0 findings.

    By rules and scripted.


    ### Source


    - [raw/gossip.txt](https://github.example/acme/wiki/blob/894877f0d1a7f89c67070ad366228cc1accbeac7/raw/gossip.txt), read to its end and drawn on in full.


    ### Pages and claims


    **[Tarn Orchard](https://github.example/acme/wiki/blob/894877f0d1a7f89c67070ad366228cc1accbeac7/wiki/entities/tarn-orchard.md)** (updated)


    - Tarn Orchard may be haunted by 2 owls. `c33e7f` (word for word, [line 2](https://github.example/acme/wiki/blob/894877f0d1a7f89c67070ad366228cc1accbeac7/wiki/.evidence/gossip.txt.txt#L2))


    **[Gossip](https://github.example/acme/wiki/blob/894877f0d1a7f89c67070ad366228cc1accbeac7/wiki/documents/gossip.md)** (new): What the wiki takes from raw/gossip.txt.


    ### Record


    - Log entry: Ingest: Gossip. Updated Tarn Orchard.

    - Gate: passed. Claims were checked by rules and by scripted.

    - Contract version 3. Model: scripted, 2 calls, 826 tokens in and 66 out, 0.0 s, cost 0.0022.

    - Everything in detail: [wiki/.changes/2027-01-02-gossip-4b36bbfa.yaml](https://github.example/acme/wiki/blob/894877f0d1a7f89c67070ad366228cc1accbeac7/wiki/.changes/2027-01-02-gossip-4b36bbfa.yaml)


    Merge to accept (or comment `/wiki merge`), or close to reject. To change it, edit the pages on this branch, or comment `/wiki drop ID`, `/wiki keep ID` or `/wiki revise INSTRUCTION`.


    <!-- wikigate eJwtjdFqwzAMRf9Fz6G13S5y+itlFFmRmzBTh1hZCqX/Pm3s8R6457xgEhrhAnE4R8TsRk+Y48A9OnQ0nvo+hMjsiTkJMUIHE7VbU9KtwUXXTToolKTYusI+f813UoHPDlrdVpZf/IKFdLLKSvvxXlubl4M+1Vyp1GTcy+A5YUBJVgk5Sfhwg/hTzNHauWeH5NzZHmV+/DlDF6yhVanc/ll4G6nfsuZSd7PC+wdSUkXh -->'
- branch: wikigate/stalls-9b432f04
  title: Ingest Stalls
  author: github-actions[bot]
  state: open
  labels:
  - wikigate
  - 'wikigate: audit'
  body: "**Needs your attention:** 1 audit finding.\n1 claim on 2 pages, 1 of them new.\n\n### Audit\n\nThis adds to 1 heavily linked page, so an audit ran: 1 finding.\nBy rules and scripted.\n\n- These conflict, and no page says that they do. (the model's view)\n  - [wiki/entities/ember-market.md:17](https://github.example/acme/wiki/blob/31e1578086ece55a89c2d512d3dd123da6132b48/wiki/entities/ember-market.md?plain=1#L17): Ember Market pays by the grade of the fruit.\n  - [wiki/entities/quince-growers.md:29](https://github.example/acme/wiki/blob/31e1578086ece55a89c2d512d3dd123da6132b48/wiki/entities/quince-growers.md?plain=1#L29): Quince Growers sells its fruit through Ember Market.\n\n### Source\n\n- [raw/stalls.txt](https://github.example/acme/wiki/blob/31e1578086ece55a89c2d512d3dd123da6132b48/raw/stalls.txt), read to its end and drawn on in full.\n\n### Pages and claims\n\n**[Ember Market](https://github.example/acme/wiki/blob/31e1578086ece55a89c2d512d3dd123da6132b48/wiki/entities/ember-market.md)**\
    \ (updated)\n\n- Ember Market has 38 stalls. `7b053e` (word for word, [line 2](https://github.example/acme/wiki/blob/31e1578086ece55a89c2d512d3dd123da6132b48/wiki/.evidence/stalls.txt.txt#L2))\n\n**[Stalls](https://github.example/acme/wiki/blob/31e1578086ece55a89c2d512d3dd123da6132b48/wiki/documents/stalls.md)** (new): What the wiki takes from raw/stalls.txt.\n\n### Record\n\n- Log entry: Ingest: Stalls. Updated Ember Market.\n- Gate: passed. Claims were checked by rules and by scripted.\n- Contract version 3. Model: scripted, 2 calls, 815 tokens in and 63 out, 0.1 s, cost 0.0021.\n- The audit, apart from that: 1 call, 149 tokens in and 6 out, cost 0.0003.\n- Everything in detail: [wiki/.changes/2027-01-02-stalls-9b432f04.yaml](https://github.example/acme/wiki/blob/31e1578086ece55a89c2d512d3dd123da6132b48/wiki/.changes/2027-01-02-stalls-9b432f04.yaml)\n\nMerge to accept (or comment `/wiki merge`), or close to reject. To change it, edit the pages on this branch, or comment `/wiki drop\
    \ ID`, `/wiki keep ID` or `/wiki revise INSTRUCTION`.\n\n<!-- wikigate eJw1jdFOwzAMRX8F+bkaxGnatL+C0OTEHq2IyNS4K9K0f8cgeLOP7j33DosQwwzeiQtjfImDZAmB4pSRg0P2zA490+A8pj5CBwu1c1PSvcGs2y4dFEpS7HuFY/1Y30nFYv/n/EQ7rwpvHbS6b1l+gne4ki62u9HxbLJS2km/1Gqp1GQcvU/EYRxEiGJGl8Yp4EQhMQ85B+RLjGPfW6Osn79O7NA2tJrt/MfwYaTeZLuUepgVHt864Eta -->"
- branch: wikigate/leaflet-f524b643
  title: Ingest Leaflet
  author: github-actions[bot]
  state: closed
  labels:
  - wikigate
  - 'wikigate: audit'
  body: "**Needs your attention:** 2 audit findings.\n1 claim on 2 pages, 1 of them new.\n\n### Audit\n\nThis adds to 1 heavily linked page, so an audit ran: 2 findings.\nBy rules and scripted.\n\n- These conflict, and no page says that they do. (the model's view)\n  - [wiki/entities/ember-market.md:17](https://github.example/acme/wiki/blob/fef5e3cd0b7e5b57efe424105dc3a9c17d10a75a/wiki/entities/ember-market.md?plain=1#L17): Ember Market pays by the grade of the fruit.\n  - [wiki/entities/quince-growers.md:29](https://github.example/acme/wiki/blob/fef5e3cd0b7e5b57efe424105dc3a9c17d10a75a/wiki/entities/quince-growers.md?plain=1#L29): Quince Growers sells its fruit through Ember Market.\n- These conflict, and no page says that they do. (the model's view)\n  - [wiki/entities/ember-market.md:16](https://github.example/acme/wiki/blob/fef5e3cd0b7e5b57efe424105dc3a9c17d10a75a/wiki/entities/ember-market.md?plain=1#L16): Ember Market opens on 4 days a week.\n  - [wiki/entities/ember-market.md:26](https://github.example/acme/wiki/blob/fef5e3cd0b7e5b57efe424105dc3a9c17d10a75a/wiki/entities/ember-market.md?plain=1#L26):\
    \ Ember Market welcomes 7 coaches a day.\n\n### Source\n\n- [raw/leaflet.txt](https://github.example/acme/wiki/blob/fef5e3cd0b7e5b57efe424105dc3a9c17d10a75a/raw/leaflet.txt), read to its end and drawn on in full.\n\n### Pages and claims\n\n**[Ember Market](https://github.example/acme/wiki/blob/fef5e3cd0b7e5b57efe424105dc3a9c17d10a75a/wiki/entities/ember-market.md)** (updated)\n\n- Ember Market welcomes 7 coaches a day. `86e52a` (word for word, [line 2](https://github.example/acme/wiki/blob/fef5e3cd0b7e5b57efe424105dc3a9c17d10a75a/wiki/.evidence/leaflet.txt.txt#L2))\n\n**[Leaflet](https://github.example/acme/wiki/blob/fef5e3cd0b7e5b57efe424105dc3a9c17d10a75a/wiki/documents/leaflet.md)** (new): What the wiki takes from raw/leaflet.txt.\n\n### Record\n\n- Log entry: Ingest: Leaflet. Updated Ember Market.\n- Gate: passed. Claims were checked by rules and by scripted.\n- Contract version 3. Model: scripted, 2 calls, 824 tokens in and 66 out, 0.4 s, cost 0.0022.\n- The audit, apart from that:\
    \ 1 call, 143 tokens in and 6 out, cost 0.0003.\n- Everything in detail: [wiki/.changes/2027-01-02-leaflet-f524b643.yaml](https://github.example/acme/wiki/blob/fef5e3cd0b7e5b57efe424105dc3a9c17d10a75a/wiki/.changes/2027-01-02-leaflet-f524b643.yaml)\n\nMerge to accept (or comment `/wiki merge`), or close to reject. To change it, edit the pages on this branch, or comment `/wiki drop ID`, `/wiki keep ID` or `/wiki revise INSTRUCTION`.\n\n<!-- wikigate eJw1jc0KwjAQBl9F9ly0TRtS+yoissl+scVKSn7sQXx348HbDAzMm2aw0EQeXqN30loDbbWBx6CGrtXiej67zkjXstFMDc2cbilzLommHAsaWtlirXahfXksd86o2R+nAxdZMl0bSqFEh19YJbwQ/Rr2Oo/YQszp5EelMYoVo8bjU+jzBdEMM7Q= -->"
