/* SPDX-License-Identifier: MIT */
/* global data, state, changeState, tree, allFrames, IS_LEFT_OUT, byId, element, formatMeasure,
   formatExact, formatShare, describeFigure, describePlace, showTooltip, hideTooltip, matcher,
   explainMarks, Narrowing, Sites */
/* exported Flame */

const FRAME_HEIGHT = 21;
const NARROWEST_FRAME = 1.5;
const MOST_FRAMES = 4000;
const PLACES_DESCRIBED = 4;

// The flame graph. stacks.js works out its boxes.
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

  show(stacks, measure, selection) {
    const hasMoved = this.zoomed !== undefined && this.zoomed !== state.zoom;
    Object.assign(this, { stacks, measure, selection, zoomed: state.zoom });
    this.focus = this.root = stacks.root(state.view === "up");
    for (const number of state.zoom.split(".").filter(Boolean)) {
      const child = stacks.children(this.focus).find((box) => box.function === +number);
      if (!child?.size) break;
      this.focus = child;
    }
    for (const button of byId("views").children) {
      button.setAttribute("aria-pressed", (button.name === "up") === this.root.isBottomUp);
    }
    byId("flame-title").textContent = `${measure.title}, by call stack`;
    byId("peak-note").textContent = this.describePeak();
    byId("matched").textContent = stacks.isKnown && matcher() ? this.describeMatches() : "";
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
    if (!this.stacks.isKnown) return Narrowing.whyUnknown(this.measure);
    if (!this.root.size) return "There is nothing to show for this measure.";
    return [
      this.root.isBottomUp
        ? "Callers are below their callees." : "Callers are above their callees.",
      "Click a frame, or use the arrow keys and Enter, to zoom and to see its callers and lines.",
      data.basePath
        ? "Red grew and blue shrank. A stack's width is the larger of its two amounts." : "",
      leftOut
        ? "Left out: the inner frames of small stacks, with " +
          `${formatMeasure(leftOut, this.measure)} in all. --focus makes room for them.`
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
      const change = (box.amount - box.base) / (Math.max(box.amount, box.base) || 1);
      return `hsl(${change > 0 ? 4 : 215} ${change ? 85 : 0}% ${88 - 20 * Math.abs(change)}%)`;
    }
    if (box === this.root || box.name.startsWith("[")) return "hsl(215 15% 82%)";
    let hash = 0;
    for (const letter of box.name) hash = (hash * 31 + letter.codePointAt(0)) % 9973;
    return `hsl(${14 + hash % 36} 88% ${66 + hash % 11}%)`;
  }

  draw() {
    const matches = matcher();
    const hadFocus = this.area.contains(document.activeElement);
    const shown = document.createDocumentFragment();
    const pixels = this.area.clientWidth;
    let rows = 0;
    const add = (box, left, width) => {
      const isMatch = matches && [...new Set(box.places.map((at) => tree.frame[at]))]
        .some((frame) => frame >= 0 && matches(allFrames[frame]));
      box.shown = shown.appendChild(element("div", width * pixels > 24 ? box.name : ""));
      Object.assign(box.shown, {
        node: box, className: isMatch ? "frame match" : "frame", role: "button",
        ariaLabel: box.name, tabIndex: box === this.focus ? 0 : -1,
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
    const pending = this.focus.size > 0 ? [[this.focus, 0]] : [];
    for (let i = 0; i < pending.length && i < MOST_FRAMES; i++) {
      const box = pending[i][0];
      let left = pending[i][1];
      add(box, left, box.size / this.focus.size);
      for (const child of this.stacks.children(box)) {
        const width = child.size / this.focus.size;
        if (width * pixels < NARROWEST_FRAME) break;
        pending.push([child, left]);
        left += width;
      }
    }
    this.area.replaceChildren(shown);
    this.area.style.height = `${rows * FRAME_HEIGHT}px`;
    if (hadFocus) this.focus.shown?.focus({ preventScroll: true });
    byId("reset").disabled = this.focus === this.root;
  }

  describePeak() {
    const { measure, selection } = this;
    if (measure.narrowing !== "peak" || !this.root.size) return "";
    const name = selection.amounts(measure, true)?.ledger?.name;
    if (data.basePath || !name) return "Each trace's peak is that of its largest process.";
    return selection.isOfWholeProcesses
      ? `This is the moment at which ${name} held the most.`
      : `This is the moment at which the chosen allocations held the most in ${name}. ` +
        "The process as a whole may have had its peak at another time.";
  }

  // --focus chooses the stacks first and finds their peak afterwards, so its figure may be larger.
  describeOwnPeak() {
    const { measure, selection } = this;
    if (!selection.slices || data.basePath) return "--focus gives the matches' own peak";
    const { rows, hasAllChanges } = selection.slices;
    const matching = Sites.matchingNodes();
    const [ledger] = selection.holdings(measure, (row) =>
      selection.taken[row] && matching[rows.node[row]]).replay().highest(false);
    const [least, most] = this.stacks.sumMatches(matcher());
    const isExact = hasAllChanges && least === most;
    const peak = Math.max(ledger?.peak ?? 0, isExact ? 0 : least);
    return isExact || peak
      ? `their own peak, which --focus gives, is ${isExact ? "" : "at least "}` +
        formatMeasure(peak, measure)
      : "--focus gives the matches' own peak";
  }

  // Every matching stack counts, including those that are too small to be drawn.
  describeMatches() {
    const [least, most] = this.stacks.sumMatches(matcher());
    const spell = (sum) =>
      `${formatMeasure(sum, this.measure)} (${formatShare(sum, this.root.amount)})`;
    const matched =
      `Matched ${most > least ? `between ${spell(least)} and ${spell(most)}` : spell(least)}`;
    if (this.measure.narrowing === "peak") {
      return `${matched} at this peak; ${this.describeOwnPeak()}`;
    }
    return matched + (most > least ? "; --focus gives the sum" : "");
  }

  describe(box) {
    const { measure } = this;
    const places =
      [...new Set(this.stacks.framesOf(box).map((frame) => describePlace(frame).where))];
    const isRounded = measure.unit === "bytes" && box.amount >= 1024 && !state.exact;
    return [
      box.fullName ?? box.name,
      ...places.slice(0, PLACES_DESCRIBED),
      places.length > PLACES_DESCRIBED ? `and ${places.length - PLACES_DESCRIBED} more lines` : "",
      `${measure.title}: ${describeFigure(box, measure, this.stacks)}`,
      isRounded && !measure.isRate && !box.squaredError && !data.isSampled
        ? `Exactly ${formatExact(box.amount, measure.unit)}` : "",
    ].filter(Boolean).join("\n");
  }
}
