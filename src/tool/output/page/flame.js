/* global data, isComparison, byId, element, groups, formatAmount, formatChange, formatShare,
   showTooltip, hideTooltip, matcher, explainMarks */
/* exported Flame */

const FRAME_HEIGHT = 21;
const NARROWEST_FRAME = 1.5;

class Flame {
  constructor() {
    this.frames = groups(data.frames, 2).map(([name, file]) =>
      ({ name: data.texts[name], file: data.texts[file] }));
    this.box = byId("flame");
    this.box.addEventListener("click", (event) => this.zoom(event.target.node));
    this.box.addEventListener("mousemove", (event) => this.describe(event));
    this.box.addEventListener("mouseleave", hideTooltip);
    byId("reset").addEventListener("click", () => this.zoom(this.root));
  }

  // The data's tree is in flat arrays, where a caller comes before its callees and 0 is the whole.
  callerAt(position) {
    return position - data.nodes[2 * position - 2];
  }

  frameAt(position) {
    return this.frames[data.nodes[2 * position - 1]];
  }

  sum(measure) {
    const count = data.nodes.length / 2 + 1;
    [this.amounts, this.bases, this.leftOut] = [0, 1, 2].map(() => new Float64Array(count));
    const numbers = data.amounts[data.measures.indexOf(measure)];
    for (let i = 0, at = 0; i < numbers.length; i += 4) {
      const [step, own, base, leftOut] = numbers.slice(i, i + 4);
      at += step;
      [this.amounts[at], this.bases[at], this.leftOut[at]] = [own + leftOut, base, leftOut];
    }
    for (let at = count - 1; at > 0; at--) {
      this.amounts[this.callerAt(at)] += this.amounts[at];
      this.bases[this.callerAt(at)] += this.bases[at];
    }
  }

  // Callees of one name are drawn as one, whatever their files.
  merge(measure) {
    const make = (caller, name, amount, base) =>
      ({ caller, name, amount, base, frames: [], callees: new Map() });
    const nodes = [make(null, "all", measure.total, measure.base)];
    for (let at = 1; at < this.amounts.length; at++) {
      if (!this.amounts[at] && !this.bases[at]) continue;
      const caller = nodes[this.callerAt(at)];
      const frame = this.frameAt(at);
      nodes[at] = caller.callees.get(frame.name) ?? make(caller, frame.name, 0, 0);
      caller.callees.set(frame.name, nodes[at]);
      nodes[at].amount += this.amounts[at];
      nodes[at].base += this.bases[at];
      nodes[at].frames.push(frame);
    }
    return nodes[0];
  }

  show(measure) {
    this.sum(measure);
    this.measure = measure;
    this.root = this.merge(measure);
    byId("flame-title").textContent = `${measure.title}, by call stack`;
    byId("flame-note").textContent = this.note();
    this.focus = this.root;
    this.draw();
  }

  note() {
    const { total, unit } = this.measure;
    const leftOut = this.leftOut.reduce((sum, amount) => sum + amount);
    if (!total) return "There is nothing to show for this measure.";
    const parts = ["Callers are above their callees. Click a frame to zoom."];
    if (isComparison) {
      parts.push("Red grew and blue shrank. Stacks that are gone are only in the table.");
    }
    if (leftOut) {
      parts.push("Left out: the innermost frames of small stacks, with " +
        `${formatAmount(leftOut, unit)} in all. --focus FUNCTION makes room for them.`);
    }
    parts.push(explainMarks(this.root.callees.keys()));
    return parts.join(" ");
  }

  zoom(node) {
    if (!node) return;
    this.focus = node;
    this.draw();
    // The node that was chosen, and below it its callees.
    const top = this.box.querySelectorAll(".caller").length * FRAME_HEIGHT;
    const scroller = byId("flame-scroll");
    scroller.scrollTop = Math.max(0, top - scroller.clientHeight / 4);
    scroller.scrollIntoView({ block: "nearest" });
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
    for (const frame of this.frames) frame.isMatch = matches?.(frame.name, frame.file);
    byId("reset").disabled = this.focus === this.root;
    const frames = document.createDocumentFragment();
    const pixels = this.box.clientWidth;
    let rows = 0;
    const add = (node, row, left, width) => {
      const frame = element("div", width * pixels > 24 ? node.name : "");
      frame.node = node;
      frame.className = node.frames.some((each) => each.isMatch) ? "frame match" : "frame";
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
      for (const callee of [...node.callees.values()].sort((a, b) => b.amount - a.amount)) {
        const width = callee.amount / this.focus.amount;
        if (width * pixels >= NARROWEST_FRAME) pending.push([callee, row + 1, left]);
        left += width;
      }
    }
    this.box.replaceChildren(frames);
    this.box.style.height = `${rows * FRAME_HEIGHT}px`;
    byId("matched").textContent = matches ? this.describeMatches() : "";
  }

  // Every stack counts once, drawn or not. Frames that the page lacks may match too.
  describeMatches() {
    const isUnderMatch = new Uint8Array(this.amounts.length);
    let [amount, unknown] = [0, this.leftOut[0]];
    for (let at = 1; at < this.amounts.length; at++) {
      const isCounted = isUnderMatch[this.callerAt(at)];
      isUnderMatch[at] = isCounted || this.frameAt(at).isMatch;
      if (!isUnderMatch[at]) unknown += this.leftOut[at];
      else if (!isCounted) amount += this.amounts[at];
    }
    const spell = (sum) =>
      `${formatAmount(sum, this.measure.unit)} (${formatShare(sum, this.root.amount)})`;
    return unknown
      ? `Matched between ${spell(amount)} and ${spell(amount + unknown)}; --focus gives the sum`
      : `Matched ${spell(amount)}`;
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
