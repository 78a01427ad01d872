// Ranks pages with BM25 over the index that finder.py writes.
"use strict";

(() => {
  const { root, load, element } = wikigate;
  const SHOWN = 20;
  const UNSPACED = "\\u3040-\\u30ff\\u3400-\\u9fff";
  const WORD = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}])+`, "gu");
  const [input, list, tally, more] = ["query", "results", "tally", "more"].map((id) => document.getElementById(id));
  let latest = 0;

  // As `_words` in finder.py, less the last character of a run, which the index holds on its own.
  function words(text) {
    const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
    return [...plain.matchAll(WORD)].flatMap(([word, run]) =>
      run?.length > 1 ? Array.from(run.slice(1), (_, at) => run.slice(at, at + 2)) : [word]);
  }

  const stem = (word) => word.replace(/(?<=[a-z]{3})(?:ies|(?<=[sxz]|[cs]h)es|(?<!s)s|ing|ed|y)$/, "");

  // A word also finds longer ones that start as it does, which count for less.
  async function countsOf(word, { firsts }) {
    const start = stem(word);
    const isWhole = /^[a-z]$|^\d+$/.test(word);
    const from = Math.max(0, firsts.findLastIndex((first) => first <= start));
    const numbers = [...firsts.keys()].filter((n) => n === from || (n > from && !isWhole && firsts[n].startsWith(start)));
    const counts = new Map();
    for (const [known, postings] of (await Promise.all(numbers.map((n) => load(`words-${n}`)))).flat()) {
      if (known !== word && (isWhole || !known.startsWith(start))) continue;
      const weight = known === word ? 1 : stem(known) === start ? 0.8 : 0.3;
      for (let at = 0; at < postings.length; at += 2) {
        counts.set(postings[at], (counts.get(postings[at]) ?? 0) + postings[at + 1] * weight);
      }
    }
    return counts;
  }

  async function ranked(terms, index) {
    const { lengths } = index;
    const average = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
    const scores = new Map();
    for (const counts of await Promise.all(terms.map((term) => countsOf(term, index)))) {
      const rarity = Math.log(1 + (lengths.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [page, count] of counts) {
        const score = (rarity * count) / (count + 1.2 * (0.25 + (0.75 * lengths[page]) / average));
        scores.set(page, (scores.get(page) ?? 0) + score);
      }
    }
    return [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a) || a - b);
  }

  // The page's best sentence. Where pages cannot be fetched, the description stays.
  async function addSnippet(target, url, terms) {
    if (url.protocol === "file:") return;
    const reply = await fetch(url).catch(() => null);
    if (!reply?.ok) return;
    const body = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector(".prose");
    body?.querySelectorAll(".cite").forEach((mark) => mark.remove());
    // Terms hold only letters and digits, so they are safe in a pattern.
    const starts = terms.map((term) => (/^\w/.test(term) ? `\\b${stem(term)}\\w*` : term));
    const pattern = new RegExp(`(${starts.join("|")})`, "gi");
    const worth = (line) => [...new Set(line.toLowerCase().match(pattern))].join("").length;
    const best = (body?.textContent ?? "").split("\n").reduce((a, b) => (worth(b) > worth(a) ? b : a), "");
    if (!best) return;
    let from = best.length > 240 ? Math.max(0, best.search(pattern) - 60) : 0;
    from += from && best.slice(from, from + 20).indexOf(" ") + 1;
    const text = (from ? "…" : "") + best.slice(from, from + 240) + (best.length > from + 240 ? "…" : "");
    target.replaceChildren(...text.split(pattern).map((part, at) => (at % 2 ? element("mark", {}, part) : part)));
  }

  function result([address, title, type, description, ...marks], terms) {
    const url = new URL(address, root);
    const snippet = element("p", {}, description);
    addSnippet(snippet, url, terms);
    const badges = [type, ...marks].filter(Boolean).map((text) => element("span", { className: "badge" }, text));
    return element("li", {}, element("a", { href: url }, title), ...badges, snippet);
  }

  async function search(most = SHOWN) {
    const turn = ++latest;
    const terms = [...new Set(words(input.value))].slice(0, 40);
    try {
      const index = await load("search");
      const found = await ranked(terms, index);
      const pages = await Promise.all(found.slice(0, most).map(async (number) =>
        (await load(`pages-${Math.floor(number / index.perPiece)}`))[number % index.perPiece]));
      if (turn !== latest) return;
      list.replaceChildren(...pages.map((page) => result(page, terms)));
      const matches = found.length === 1 ? "1 page matches." : `${found.length || "No"} pages match.`;
      tally.textContent = terms.length ? matches : "Type in the search box above.";
      more.hidden = found.length <= most;
      more.onclick = () => search(most + SHOWN);
    } catch {
      tally.textContent = "The search index did not load. Reload this page.";
    }
  }

  let typing;
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
      search();
    }, 150);
  });
  input.focus();
  search();
})();
