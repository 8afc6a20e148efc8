/* SPDX-License-Identifier: MIT */
/* global data, state, changeState, tree, allFrames, IS_LEFT_OUT, byId, element, formatAmount,
   formatChange, formatShare, describeFigure, describePlace, showTooltip, hideTooltip, matcher,
   explainMarks */
/* exported Flame */

const FRAME_HEIGHT = 21;
const NARROWEST_FRAME = 1.5;
const MOST_FRAMES = 4000;
const PLACES_DESCRIBED = 4;

class Flame {
  constructor() {
    this.area = byId("flame");
    this.area.addEventListener("click", ({ target }) => this.zoom(target.node));
    this.area.addEventListener("mousemove", (event) => (event.target.node
      ? showTooltip(event, this.describe(event.target.node)) : hideTooltip()));
    this.area.addEventListener("mouseleave", hideTooltip);
    this.area.addEventListener("keydown", (event) => this.steer(event));
    this.area.addEventListener("focusin", ({ target }) => {
      byId("flame-detail").textContent = this.describe(target.node).replaceAll("\n", " · ");
    });
    byId("reset").addEventListener("click", () => changeState({ zoom: "" }));
    for (const button of byId("views").children) {
      button.addEventListener("click", () => changeState({ view: button.name, zoom: "" }));
    }
  }

  show(stacks, measure) {
    const hasMoved = this.zoomed !== undefined && this.zoomed !== state.zoom;
    Object.assign(this, { stacks, measure, zoomed: state.zoom });
    this.focus = this.root = stacks.root(state.view === "up");
    for (const number of state.zoom.split(".").filter(Boolean)) {
      const child = stacks.children(this.focus).find((box) => box.function === +number);
      if (!child?.amount) break;
      this.focus = child;
    }
    for (const button of byId("views").children) {
      button.setAttribute("aria-pressed", (button.name === "up") === this.root.isBottomUp);
    }
    byId("flame-title").textContent = `${measure.title}, by call stack`;
    byId("flame-note").textContent = this.note();
    byId("flame-detail").textContent = "";
    this.draw();
    if (!hasMoved) return;
    const scroller = byId("flame-scroll");
    scroller.scrollTop = Math.max(0, this.focus.depth * FRAME_HEIGHT - scroller.clientHeight / 4);
    scroller.scrollIntoView({ block: "nearest" });
  }

  note() {
    const [leftOut] = this.stacks.sumMatches((frame) => frame.flags & IS_LEFT_OUT);
    if (!this.root.amount) return "There is nothing to show for this measure.";
    return [
      this.root.isBottomUp
        ? "Callers are below their callees." : "Callers are above their callees.",
      "Click a frame, or use the arrow keys and Enter, to zoom and to see its callers and lines.",
      data.basePath ? "Red grew and blue shrank. Stacks that are gone are only in the table." : "",
      leftOut
        ? "Left out: the inner frames of small stacks, with " +
          `${formatAmount(leftOut, this.measure.unit)} in all. --focus makes room for them.`
        : "",
      explainMarks(this.stacks.children(this.root).map((box) => box.name)),
    ].join(" ");
  }

  zoom(box) {
    const path = [];
    for (let at = box; at?.parent; at = at.parent) path.unshift(at.function);
    if (box) changeState({ zoom: path.join("."), function: box.function ?? "" });
  }

  steer(event) {
    const box = event.target.node;
    const beside = [...this.area.children].filter(({ node }) => node.depth === box.depth)
      .sort((a, b) => a.offsetLeft - b.offsetLeft);
    const moves = {
      ArrowUp: () => box.parent?.shown,
      ArrowDown: () => box.children?.map((child) => child.shown)
        .find((shown) => shown?.isConnected),
      ArrowLeft: () => beside[beside.indexOf(event.target) - 1],
      ArrowRight: () => beside[beside.indexOf(event.target) + 1],
      Enter: () => this.zoom(box),
      " ": () => this.zoom(box),
    };
    if (!Object.hasOwn(moves, event.key) || event.altKey) return;
    event.preventDefault();
    moves[event.key]()?.focus();
  }

  color(box) {
    if (data.basePath) {
      const change = (box.amount - box.base) / Math.max(box.amount, box.base);
      return `hsl(${change > 0 ? 4 : 215} ${change ? 85 : 0}% ${88 - 20 * Math.abs(change)}%)`;
    }
    if (box === this.root || box.name.startsWith("[")) return "hsl(215 15% 82%)";
    let hash = 0;
    for (const letter of box.name) hash = (hash * 31 + letter.codePointAt(0)) % 9973;
    return `hsl(${14 + hash % 36} 88% ${66 + hash % 11}%)`;
  }

  draw() {
    const matches = matcher();
    for (const frame of allFrames) frame.isMatch = matches?.(frame.name, frame.file);
    const hadFocus = this.area.contains(document.activeElement);
    const shown = document.createDocumentFragment();
    const pixels = this.area.clientWidth;
    let rows = 0;
    const add = (box, left, width) => {
      const isMatch = matches && box.places.some((at) => allFrames[tree.frame[at]]?.isMatch);
      box.shown = shown.appendChild(element("div", width * pixels > 24 ? box.name : ""));
      Object.assign(box.shown, {
        node: box, className: isMatch ? "frame match" : "frame", role: "button",
          ariaLabel: box.name,
        tabIndex: box === this.focus ? 0 : -1,
      });
      box.shown.style.cssText = `top:${box.depth * FRAME_HEIGHT}px;left:${left * 100}%;` +
        `width:${width * 100}%;background:${this.color(box)}`;
      rows = Math.max(rows, box.depth + 1);
    };

    const callers = [];
    for (let box = this.focus.parent; box; box = box.parent) callers.unshift(box);
    for (const box of callers) {
      add(box, 0, 1);
      box.shown.classList.add("caller");
    }
    const pending = this.focus.amount > 0 ? [[this.focus, 0]] : [];
    for (let i = 0; i < pending.length && i < MOST_FRAMES; i++) {
      const box = pending[i][0];
      let left = pending[i][1];
      add(box, left, box.amount / this.focus.amount);
      for (const child of this.stacks.children(box)) {
        const width = child.amount / this.focus.amount;
        if (width * pixels < NARROWEST_FRAME) break;
        pending.push([child, left]);
        left += width;
      }
    }
    this.area.replaceChildren(shown);
    this.area.style.height = `${rows * FRAME_HEIGHT}px`;
    if (hadFocus) this.focus.shown?.focus({ preventScroll: true });
    byId("reset").disabled = this.focus === this.root;
    byId("matched").textContent = matches ? this.describeMatches() : "";
  }

  // Every stack counts once, drawn or not.
  describeMatches() {
    const [least, most] = this.stacks.sumMatches((frame) => frame.isMatch);
    const spell = (sum) =>
      `${formatAmount(sum, this.measure.unit)} (${formatShare(sum, this.root.amount)})`;
    return most > least
      ? `Matched between ${spell(least)} and ${spell(most)}; --focus gives the sum`
      : `Matched ${spell(least)}`;
  }

  describe(box) {
    const places = this.stacks.framesOf(box).map((frame) => describePlace(frame).where);
    return [
      box.name,
      ...places.slice(0, PLACES_DESCRIBED),
      places.length > PLACES_DESCRIBED ? `and ${places.length - PLACES_DESCRIBED} more lines` : "",
      `${this.measure.title}: ${describeFigure(box, this.measure, this.stacks)}`,
      data.basePath ? `Change: ${formatChange(box.amount - box.base, this.measure.unit)}` : "",
    ].filter(Boolean).join("\n");
  }
}
