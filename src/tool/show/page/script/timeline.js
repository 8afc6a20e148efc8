/* SPDX-License-Identifier: MIT */
/* global data, state, changeState, byId, element, formatAmount, formatTime, showTooltip,
   hideTooltip, chooseCurves, chooseMarks, describeMark, choiceOfMark */
/* exported Timeline */

// In pixels, except for the longest label, which is in letters.
const PLOT = { top: 8, height: 150, right: 12, axis: 22, row: 18, letter: 6.6, longestLabel: 26 };
const REACH_OF_POINTER = 5;
const SHORTEST_VIEW = 100;

// Returns about so many round values between the two limits, and the step between them.
function ticks(low, high, count, isBinary) {
  const rough = Math.max(1, (high - low) / count);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = isBinary
    ? 2 ** Math.ceil(Math.log2(rough))
    : [1, 2, 5, 10].map((factor) => factor * decade).find((size) => size >= rough);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return { step, values: Array.from({ length }, (_, i) => (first + i) * step) };
}

// The view is the time that the timeline shows. The period is the time that the page is narrowed
// to, which the timeline shades.
class Timeline {
  constructor() {
    this.svg = byId("timeline");
    this.canNarrow = Boolean(data.slices[0]) && !data.basePath;
    this.svg.addEventListener("mousemove", (event) => this.describe(event));
    this.svg.addEventListener("mouseleave", hideTooltip);
    this.svg.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.scale(event.deltaY < 0 ? 0.8 : 1.25, this.locate(event).time, "wheel");
    }, { passive: false });
    byId("zoom-in").addEventListener("click", () => this.zoomIn());
    byId("zoom-out").addEventListener("click", () => this.scale(4));
    byId("zoom-none").addEventListener("click", () => this.setView(data.begin, data.end));
    if (!this.canNarrow) return;
    this.svg.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      this.dragStart = this.locate(event);
      this.svg.setPointerCapture(event.pointerId);
    });
    this.svg.addEventListener("pointermove", (event) => {
      if (this.dragStart) this.shade(this.dragStart.time, this.locate(event).time);
    });
    this.svg.addEventListener("pointerup", (event) => this.endDrag(this.locate(event)));
    this.svg.addEventListener("pointercancel", () => this.endDrag(null));
  }

  setView(left, right, gesture) {
    changeState({
      left: left > data.begin ? Math.round(left) : "",
      right: right < data.end ? Math.round(right) : "",
    }, gesture);
  }

  scale(factor, around = (this.view[0] + this.view[1]) / 2, gesture = null) {
    const [left, right] = this.view.map((time) => around + (time - around) * factor);
    if (right - left >= SHORTEST_VIEW) this.setView(left, right, gesture);
  }

  // The first step goes to the period, if there is one and it does not fill the view yet.
  zoomIn() {
    const [from, to] = this.period;
    const margin = Math.max(SHORTEST_VIEW, (to - from) / 10);
    const [left, right] = this.view;
    if (to - from + 3 * margin < right - left) this.setView(from - margin, to + margin);
    else this.scale(0.25);
  }

  note() {
    const leftOut = [];
    if (data.heapsLeftOut && !+state.pid) {
      leftOut.push(`${data.heapsLeftOut} smaller heaps (choose a process to see its heap)`);
    }
    if (data.marksLeftOut) {
      leftOut.push(`${formatAmount(data.marksLeftOut, "count")} tracepoint events ` +
        "(an even sample is marked; --format perfetto has them all)");
    }
    return [
      this.canNarrow ? "Drag to narrow the page to a time." : "",
      this.canNarrow && this.rows.length
        ? "Click a tracepoint for its thread, up to the next." : "",
      "Ctrl and the wheel zoom.",
      this.curves.length && this.view[1] - this.view[0] < (data.end - data.begin) / 10
        ? "Zooming adds no points to a curve; a page made with --begin and --end has more." : "",
      leftOut.length ? `Left out: ${leftOut.join(", and ")}.` : "",
    ].join(" ");
  }

  show(selection, measure) {
    const left = Math.max(data.begin, +state.left || 0);
    const right = Math.min(data.end, +state.right || Infinity);
    const key = `${state.pid} ${state.tid} ${measure.ledger}`;
    this.edges = this.canNarrow ? selection.slices.edges : [];
    this.view = left < right ? [left, right] : [data.begin, data.end];
    this.period = selection.has("--begin", "--end")
      ? [this.edges[selection.first], this.edges[selection.last]] : [];
    if (key !== this.keyOfCurves) Object.assign(this, chooseCurves(selection, measure));
    this.keyOfCurves = key;
    this.rows = chooseMarks();
    byId("zoom-out").disabled = byId("zoom-none").disabled =
      this.view[0] === data.begin && this.view[1] === data.end;
    byId("timeline-title").textContent = this.title;
    byId("timeline-note").textContent = this.note();
    byId("legend").replaceChildren(...this.curves.map(({ name, remark = "", color }) => {
      const entry = element("span", name + remark);
      entry.prepend(element("i"));
      entry.firstChild.style.background = color;
      return entry;
    }));
    this.draw();
  }

  add(tag, attributes, text = "") {
    const shape = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.textContent = text;
    return this.svg.appendChild(shape);
  }

  x(time) {
    const share = (time - this.view[0]) / Math.max(1, this.view[1] - this.view[0]);
    return this.left + this.width * Math.min(1, Math.max(0, share));
  }

  // A curve's scale is usually named after its unit. The axis shows the first curve's.
  y(amount, scale) {
    return this.bottom - PLOT.height * amount / this.highest[scale];
  }

  shade(from = 0, to = 0) {
    const [left, right] = [from, to].map((time) => this.x(time)).sort((a, b) => a - b);
    const isInView = Math.max(from, to) >= this.view[0] && Math.min(from, to) <= this.view[1];
    this.shading.setAttribute("x", left);
    this.shading.setAttribute("width", (from || to) && isInView ? Math.max(2, right - left) : 0);
  }

  // A click's coordinates have fractions of a pixel, and those of a move do not.
  locate(event) {
    const box = this.svg.getBoundingClientRect();
    const x = Math.floor(event.clientX) - box.left;
    return {
      x,
      time: Math.round(this.view[0] + (x - this.left) / this.width * (this.view[1] - this.view[0])),
      row: Math.floor((Math.floor(event.clientY) - box.top - this.bottom - PLOT.axis) / PLOT.row),
    };
  }

  marksInView({ marks, hasBars }) {
    return marks.filter(({ time, end }) =>
      (hasBars ? end : time) >= this.view[0] && time <= this.view[1]);
  }

  // The marks within reach, the nearest first. The tooltip and a click both mean the first.
  marksAt({ x, row }) {
    const distance = ({ time, end, isStretch }) =>
      Math.max(0, this.x(time) - x, x - this.x(isStretch ? end : time));
    return this.rows.filter(({ hasBars }, i) => (row < 0 ? !hasBars : i === row))
      .flatMap((each) => this.marksInView(each)).filter((mark) => distance(mark) < REACH_OF_POINTER)
      .sort((a, b) => distance(a) - distance(b));
  }

  endDrag(end) {
    const start = this.dragStart;
    this.dragStart = null;
    this.shade(...this.period);
    if (!start || !end) return;
    if (Math.abs(end.x - start.x) < 4) {
      const [mark] = this.marksAt(start);
      changeState(mark ? choiceOfMark(mark) : { begin: "", end: "" });
      return;
    }
    changeState({
      begin: this.edges.findLast((at) => at <= Math.min(start.time, end.time)) ?? "",
      end: this.edges.find((at) => at >= Math.max(start.time, end.time)) ?? "",
    });
  }

  // The last point before the view gives the amount at the view's start.
  pointsInView({ points, lastSeen }) {
    const before = points.findLast(([time]) => time < this.view[0]);
    return [
      ...(before && lastSeen >= this.view[0] ? [[this.view[0], before[2], before[2]]] : []),
      ...points.filter(([time]) => time >= this.view[0] && time <= this.view[1]),
    ];
  }

  draw() {
    const fitting = Math.floor(this.svg.clientWidth / 3 / PLOT.letter);
    const longest = Math.max(0, ...this.rows.map(({ name }) => name.length));
    const shown = this.curves.map((curve) => ({ ...curve, points: this.pointsInView(curve) }));
    this.letters = Math.max(state.exact ? 14 : 8, Math.min(longest, PLOT.longestLabel, fitting));
    this.left = 14 + PLOT.letter * this.letters;
    this.width = Math.max(1, this.svg.clientWidth - this.left - PLOT.right);
    this.bottom = PLOT.top + (shown.length ? PLOT.height : 0);
    this.highest = {};
    for (const { scale, points } of shown) {
      this.highest[scale] = Math.max(this.highest[scale] ?? 1, ...points.map((point) => point[1]));
    }
    this.svg.replaceChildren();
    this.svg.style.height = `${this.bottom + PLOT.axis + this.rows.length * PLOT.row}px`;
    this.drawAxes(shown[0]?.unit);
    for (const curve of shown.filter(({ points }) => points.length)) this.drawCurve(curve);
    this.rows.forEach((row, i) => this.drawMarks(row, this.bottom + PLOT.axis + i * PLOT.row));
    this.shading = this.add("rect", { class: "period", height: "100%" });
    this.shade(...this.period);
  }

  drawAxes(unit) {
    for (const amount of unit ? ticks(0, this.highest[unit], 5, true).values : []) {
      const y = this.y(amount, unit);
      this.add("path", { class: "grid", d: `M${this.left} ${y}h${this.width}` });
      this.add("text", { class: "amount", x: this.left - 6, y: y + 4, "text-anchor": "end" },
        formatAmount(amount, unit));
    }
    const { step, values } = ticks(...this.view, this.width / 100, false);
    for (const time of values) {
      const anchor = this.x(this.view[1]) - this.x(time) < 25 ? "end" : "middle";
      this.add("text",
        { class: "time", x: this.x(time), y: this.bottom + 15, "text-anchor": anchor },
        time ? formatTime(time, step) : "0");
    }
  }

  drawCurve({ points, color, lastSeen, scale }) {
    const steps = points.map(([time, highest, last]) => `H${this.x(time).toFixed(1)}` +
      `V${this.y(highest, scale).toFixed(1)}V${this.y(last, scale).toFixed(1)}`);
    const outline = `M${this.x(points[0][0])} ${this.bottom}${steps.join("")}H${this.x(lastSeen)}`;
    this.add("path", { d: `${outline}V${this.bottom}Z`, fill: color, opacity: 0.14 });
    this.add("path", { class: "heap", d: outline, stroke: color });
  }

  drawMarks(row, top) {
    const { name, color, hasBars } = row;
    const marks = this.marksInView(row);
    const lines = (from, length) => marks.map(({ time, end }) =>
      `M${this.x(time).toFixed(1)} ${from}v${length}` +
      (hasBars ? `H${this.x(end).toFixed(1)}v${-length}z` : "")).join("");
    const label = name.length > this.letters ? `…${name.slice(1 - this.letters)}` : name;
    this.add("text", { x: this.left - 6, y: top + 11, "text-anchor": "end" }, label);
    this.add("path", {
      class: hasBars ? "bars" : "mark", d: lines(top + 2, PLOT.row - 6), stroke: color, fill: color,
    });
    // Many lines across the plot would hide the curves.
    if (!hasBars && marks.length <= 40) {
      this.add("path", {
        d: lines(PLOT.top, this.bottom - PLOT.top), stroke: color, opacity: 0.5,
        "stroke-dasharray": "3 3",
      });
    }
  }

  describe(event) {
    const place = this.locate(event);
    const { time } = place;
    const [mark, ...others] = this.marksAt(place);
    const lines = [];
    if (place.row < 0 && time >= this.view[0] && time <= this.view[1]) {
      lines.push(formatTime(time, (this.view[1] - this.view[0]) / this.width));
      for (const { name, points, lastSeen, hasEnded, unit } of this.curves) {
        const point = points.findLast(([start]) => start <= time);
        if (!point || (hasEnded && time > lastSeen)) continue;
        lines.push(`${name}: ${formatAmount(point[2], unit)}` +
          (time > lastSeen ? " when last seen" : ""));
      }
    }
    if (mark) lines.push(describeMark(mark));
    if (others.length) lines.push(`Zoom in to see ${others.length} more.`);
    if (lines.length) showTooltip(event, lines.join("\n"));
    else hideTooltip();
  }
}
