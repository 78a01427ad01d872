// Draws the links between pages: the best-linked ones, or those around the page named after `#`.
"use strict";

(async () => {
  const { root, load, element } = wikigate;
  const [svg, tally, legend] = ["graph", "tally", "legend"].map((id) => document.getElementById(id));
  const { pages, links } = await load("graph");
  const neighbours = pages.map(() => new Set());
  links.forEach((targets, from) => targets.forEach((to) => {
    neighbours[from].add(to);
    neighbours[to].add(from);
  }));
  const byLinks = (numbers) => [...numbers].sort((a, b) => neighbours[b].size - neighbours[a].size);

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS(svg.namespaceURI, tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    made.append(...children);
    return made;
  }

  function chosen(centre, most) {
    if (centre < 0) return byLinks(pages.keys()).slice(0, most);
    const near = byLinks(neighbours[centre]).slice(0, most);
    const further = byLinks(new Set(near.flatMap((number) => [...neighbours[number]])));
    return [...new Set([centre, ...near, ...further])].slice(0, Math.min(most, Math.max(40, near.length + 1)));
  }

  // Nodes repel, links pull, and the middle holds the islands. The same wiki gives the same picture.
  function settle(nodes, edges) {
    for (let heat = 60; heat > 0.5; heat *= 0.985) {
      for (const a of nodes) {
        [a.dx, a.dy] = [-a.x, -a.y];
        for (const b of nodes) {
          const push = 2500 / ((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + 1);
          a.dx += (a.x - b.x) * push;
          a.dy += (a.y - b.y) * push;
        }
      }
      for (const [a, b] of edges) {
        const pull = Math.hypot(a.x - b.x, a.y - b.y) / 70 / Math.min(a.near.size, b.near.size);
        const [x, y] = [(a.x - b.x) * pull, (a.y - b.y) * pull];
        [a.dx, a.dy, b.dx, b.dy] = [a.dx - x, a.dy - y, b.dx + x, b.dy + y];
      }
      for (const node of nodes) {
        const step = Math.min(1, heat / (Math.hypot(node.dx, node.dy) || 1));
        node.x += node.dx * step;
        node.y += node.dy * step;
      }
    }
  }

  function fit(nodes, axis, size, margin) {
    const values = nodes.map((node) => node[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const scale = Math.min((size - 2 * margin) / (high - low || 1), 4);
    nodes.forEach((node) => (node[axis] = size / 2 + (node[axis] - (low + high) / 2) * scale));
  }

  // Labels that would overlap an earlier one show only on hover or focus.
  function label(node, width, taken) {
    const title = pages[node.number][1];
    const text = shape("text", { y: node.y + node.radius + 13 }, title.length > 28 ? `${title.slice(0, 27)}…` : title);
    svg.append((node.label = text));
    const half = text.getComputedTextLength() / 2 + 3;
    const box = { x: Math.max(half, Math.min(node.x, width - half)), y: node.y + node.radius + 9, half };
    text.setAttribute("x", box.x);
    const overlaps = (other) => Math.abs(other.x - box.x) < other.half + half && Math.abs(other.y - box.y) < 14;
    if (taken.some(overlaps)) text.classList.add("crowded");
    else taken.push(box);
  }

  function light(node, nodes, edges) {
    svg.classList.toggle("focused", Boolean(node));
    for (const other of nodes) {
      const isNear = other.near.has(node);
      other.shape.classList.toggle("lit", other === node || isNear);
      const hasRoom = isNear && (node.near.size < 12 || !other.label.classList.contains("crowded"));
      other.label.classList.toggle("lit", other === node || hasRoom);
    }
    edges.forEach(([a, b, line]) => line.classList.toggle("lit", a === node || b === node));
  }

  function draw() {
    const { clientWidth: width, clientHeight: height } = svg;
    const centre = pages.findIndex(([address]) => address === location.hash.slice(1));
    const nodes = chosen(centre, width < 600 ? 60 : 200).map((number, at) => ({
      number, near: new Set(), x: 30 * Math.sqrt(at) * Math.cos(at * 2.4), y: 30 * Math.sqrt(at) * Math.sin(at * 2.4),
    }));
    const edges = nodes.flatMap((a, at) =>
      nodes.slice(at + 1).filter((b) => neighbours[a.number].has(b.number)).map((b) => [a, b]));
    edges.forEach(([a, b]) => a.near.add(b) && b.near.add(a));
    settle(nodes, edges);
    fit(nodes, "x", width, 50);
    fit(nodes, "y", height, 36);

    const types = [...new Set(nodes.map((node) => pages[node.number][2]))].sort();
    const colour = (type) => `kind-${types.indexOf(type) % 6}`;
    edges.forEach((edge) => edge.push(shape("line", { x1: edge[0].x, y1: edge[0].y, x2: edge[1].x, y2: edge[1].y })));
    for (const node of nodes) {
      const [address, title, type, isDisputed] = pages[node.number];
      node.radius = Math.min(13, 4 + Math.sqrt(neighbours[node.number].size));
      const classes = [colour(type), isDisputed ? "disputed" : "", node.number === centre ? "centre" : ""];
      node.shape = shape("a", { href: new URL(address, root), class: classes.join(" "), "aria-label": title },
        shape("circle", { cx: node.x, cy: node.y, r: node.radius }));
      node.shape.onpointerenter = node.shape.onfocus = () => light(node, nodes, edges);
      node.shape.onpointerleave = node.shape.onblur = () => light(null, nodes, edges);
    }
    svg.classList.toggle("dense", edges.length > 500);
    svg.replaceChildren(...edges.map((edge) => edge[2]), ...nodes.map((node) => node.shape));
    const taken = [];
    nodes.forEach((node) => label(node, width, taken));
    legend.replaceChildren(...types.slice(0, 12).map((type) => element("li", { className: colour(type) }, type || "No type")));
    if (nodes.some((node) => pages[node.number][3])) legend.append(element("li", { className: "disputed" }, "Sources disagree"));
    const part = nodes.length < pages.length ? `The ${nodes.length} best-linked of ${pages.length} pages.` : "Every page.";
    tally.textContent = centre < 0 ? part : `The pages around ${pages[centre][1]}.`;
  }

  let drawnWidth;
  addEventListener("hashchange", draw);
  new ResizeObserver(() => {
    if (drawnWidth !== svg.clientWidth) draw();
    drawnWidth = svg.clientWidth;
  }).observe(svg);
})();
