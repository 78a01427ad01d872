// What every page shares: loading data files, and the quote behind each claim.
"use strict";

const wikigate = (() => {
  const root = new URL("..", document.currentScript.src);
  const loading = new Map();
  const arrived = new Map();

  function load(name) {
    if (!loading.has(name)) {
      loading.set(name, new Promise((resolve, reject) => {
        const script = element("script", { src: new URL(`data/${name}.js`, root) });
        script.onload = () => resolve(arrived.get(name));
        script.onerror = () => {
          loading.delete(name);
          reject(new Error(`${name} did not load`));
        };
        document.head.append(script);
      }));
    }
    return loading.get(name);
  }

  // Strings among the children become text, never markup.
  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  return { root, load, element, receive: (name, data) => arrived.set(name, data) };
})();

(() => {
  const card = wikigate.element("div", { id: "card", role: "tooltip", hidden: true });
  document.body.append(card);
  let shown = null;
  let isPinned = false;
  let leaving;

  function hide() {
    shown?.closest(".claim")?.classList.remove("lit");
    shown?.removeAttribute("aria-describedby");
    [shown, isPinned, card.hidden] = [null, false, true];
  }

  function show(mark) {
    clearTimeout(leaving);
    if (mark === shown) return;
    hide();
    shown = mark;
    card.replaceChildren(...document.getElementById(mark.hash.slice(1)).cloneNode(true).childNodes);
    card.hidden = false;
    mark.setAttribute("aria-describedby", card.id);
    const claim = mark.closest(".claim");
    claim?.classList.add("lit");
    const line = (claim ?? mark).getBoundingClientRect();
    const furthest = document.documentElement.clientWidth - card.offsetWidth - 8;
    const left = Math.max(8, Math.min(mark.getBoundingClientRect().left - card.offsetWidth / 2, furthest));
    const needed = card.offsetHeight + 12;
    const goesAbove = line.bottom + needed > innerHeight && line.top > needed;
    card.style.left = `${left + scrollX}px`;
    card.style.top = `${(goesAbove ? line.top - needed + 6 : line.bottom + 6) + scrollY}px`;
  }

  const markAt = (event) => event.target.closest?.("a.cite");

  document.addEventListener("pointerover", (event) => {
    if (event.pointerType !== "mouse" || isPinned) return;
    clearTimeout(leaving);
    if (markAt(event)) show(markAt(event));
    else if (shown && !card.contains(event.target)) leaving = setTimeout(hide, 250);
  });
  document.addEventListener("focusin", (event) => {
    if (markAt(event)) show(markAt(event));
    else if (!card.contains(event.target)) hide();
  });
  document.addEventListener("click", (event) => {
    if (markAt(event)) event.preventDefault();
    // A whole sentence is easier to tap than its mark.
    const isOnText = !event.target.closest("a") && getSelection().isCollapsed;
    const mark = isOnText ? event.target.closest(".claim")?.querySelector("a.cite") : markAt(event);
    if (mark && !(isPinned && mark === shown)) {
      show(mark);
      isPinned = true;
    } else if (!card.contains(event.target)) {
      hide();
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hide();
    if (event.key === "/" && !event.target.matches("input, select")) {
      event.preventDefault();
      document.getElementById("query").focus();
    }
  });
})();
