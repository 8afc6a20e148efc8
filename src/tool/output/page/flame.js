/* global data, isComparison, byId, element, groups, formatAmount, formatChange, formatShare,
   showTooltip, hideTooltip, matcher */
/* exported Flame */

const FRAME_HEIGHT = 21;
const NARROWEST_FRAME = 1.5;

class Flame {
  constructor() {
    this.box = byId("flame");
    this.box.addEventListener("click", (event) => this.zoom(event.target.node));
    this.box.addEventListener("mousemove", (event) => this.describe(event));
    this.box.addEventListener("mouseleave", hideTooltip);
    byId("reset").addEventListener("click", () => this.zoom(this.root));
  }

  show(measure) {
    const make = (caller, name, amount, base) => ({ caller, name, amount, base, callees: [] });
    const nodes = [make(null, "all", measure.total, measure.base)];
    for (const [caller, name, amount, base] of groups(measure.nodes, 4)) {
      nodes.push(make(nodes[caller], data.texts[name], amount, base));
      nodes[caller].callees.push(nodes.at(-1));
    }
    this.measure = measure;
    this.root = nodes[0];
    byId("flame-title").textContent = `${measure.title}, by call stack`;
    byId("flame-note").textContent = this.note();
    this.zoom(this.root);
  }

  note() {
    const { total, nodesLeftOut, largestLeftOut, unit } = this.measure;
    if (!total) return "There is nothing to show for this measure.";
    const parts = ["Callers are above their callees. Click a frame to zoom."];
    if (isComparison) {
      parts.push("Red grew and blue shrank. Stacks that are gone are only in the table.");
    }
    if (nodesLeftOut) {
      parts.push(`Left out: ${formatAmount(nodesLeftOut, "count")} frames of at most ` +
        `${formatAmount(largestLeftOut, unit)} each. --focus FUNCTION makes room for them.`);
    }
    return parts.join(" ");
  }

  zoom(node) {
    if (!node) return;
    this.focus = node;
    byId("reset").disabled = node === this.root;
    this.draw();
  }

  color(node) {
    if (isComparison) {
      const change = (node.amount - node.base) / Math.max(node.amount, node.base);
      return `hsl(${change > 0 ? 4 : 215} ${change ? 85 : 0}% ${88 - 20 * Math.abs(change)}%)`;
    }
    if (node === this.root || node.name.startsWith("[")) return "hsl(215 15% 82%)";
    let hash = 0;
    for (const letter of node.name) hash = (hash * 31 + letter.codePointAt(0)) % 9973;
    return `hsl(${14 + hash % 36} 88% ${66 + hash % 11}%)`;
  }

  draw() {
    const matches = matcher();
    const frames = document.createDocumentFragment();
    const pixels = this.box.clientWidth;
    let rows = 0;
    const add = (node, row, left, width) => {
      const frame = element("div", width * pixels > 24 ? node.name : "");
      frame.node = node;
      frame.className = matches && node.caller && matches(node.name) ? "frame match" : "frame";
      frame.style.cssText = `top:${row * FRAME_HEIGHT}px;left:${left * 100}%;` +
        `width:${width * 100}%;background:${this.color(node)}`;
      rows = Math.max(rows, row + 1);
      return frames.appendChild(frame);
    };

    const callers = [];
    for (let node = this.focus.caller; node; node = node.caller) callers.unshift(node);
    callers.forEach((node, row) => add(node, row, 0, 1).classList.add("caller"));
    const pending = this.focus.amount ? [[this.focus, callers.length, 0]] : [];
    while (pending.length) {
      const [node, row, start] = pending.pop();
      add(node, row, start, node.amount / this.focus.amount);
      let left = start;
      for (const callee of node.callees) {
        const width = callee.amount / this.focus.amount;
        if (width * pixels >= NARROWEST_FRAME) pending.push([callee, row + 1, left]);
        left += width;
      }
    }
    this.box.replaceChildren(frames);
    this.box.style.height = `${rows * FRAME_HEIGHT}px`;
    byId("matched").textContent = matches ? this.describeMatches(matches) : "";
  }

  describeMatches(matches) {
    let amount = 0;
    for (const pending = [...this.root.callees]; pending.length;) {
      const node = pending.pop();
      if (matches(node.name)) amount += node.amount;
      else pending.push(...node.callees);
    }
    return `Matched ${formatAmount(amount, this.measure.unit)} ` +
      `(${formatShare(amount, this.root.amount)})`;
  }

  describe(event) {
    const node = event.target.node;
    if (!node) return hideTooltip();
    const { unit, title } = this.measure;
    const change = isComparison ? `\nChange: ${formatChange(node.amount - node.base, unit)}` : "";
    showTooltip(event, `${node.name}\n${title}: ${formatAmount(node.amount, unit)} ` +
      `(${formatShare(node.amount, this.root.amount)})${change}`);
  }
}
