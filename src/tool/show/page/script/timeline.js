/* SPDX-License-Identifier: MIT */
/* global data, state, changeState, byId, element, groups, formatAmount, showTooltip, hideTooltip */
/* exported Timeline */

const HEAP_COLORS = ["#2f6fdb", "#e8710a", "#1e9e62", "#c2408f", "#7b57d6", "#8a8a2a"];
const MARK_COLORS = ["#0e9aa7", "#c2408f", "#b8860b", "#7b57d6", "#1e9e62", "#d64545"];
const PLOT = { top: 8, height: 150, right: 12, axis: 22, row: 18, longestLabel: 26 };

// Round values from one limit to the other, about as many as asked for.
function ticks(low, high, count, isBinary) {
  const rough = Math.max(1, (high - low) / count);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = isBinary
    ? 2 ** Math.ceil(Math.log2(rough))
    : [1, 2, 5, 10].map((factor) => factor * decade).find((size) => size >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

class Timeline {
  constructor() {
    this.svg = byId("timeline");
    this.heaps = data.heaps.map((heap, i) => ({
      ...heap, name: data.texts[heap.name], points: groups(heap.points, 3), color: HEAP_COLORS[i],
    }));
    this.series = data.tracepoints.map((each, i) => ({
      name: data.texts[each.name],
      marks: groups(each.marks, 3),
      color: MARK_COLORS[i % MARK_COLORS.length],
    }));
    this.peak = Math.max(1, ...data.heaps.map((heap) => heap.peak));
    this.bottom = PLOT.top + (this.heaps.length ? PLOT.height : 0);
    const longest = Math.max(8, ...this.series.map((each) => each.name.length));
    this.left = 14 + 6.6 * Math.min(longest, PLOT.longestLabel);

    this.canNarrow = Boolean(data.slices[0]) && !data.basePath;
    byId("timeline-title").textContent = this.heaps.length ? "Heap over time" : "Timeline";
    byId("timeline-note").textContent = this.note();
    for (const heap of this.heaps) {
      const entry = byId("legend").appendChild(element("span", heap.name));
      entry.prepend(element("i"));
      entry.firstChild.style.background = heap.color;
    }
    this.svg.addEventListener("mousemove", (event) => this.describe(event));
    this.svg.addEventListener("mouseleave", hideTooltip);
    if (!this.canNarrow) return;
    this.svg.addEventListener("pointerdown", (event) => {
      this.dragStart = this.locate(event);
      this.svg.setPointerCapture(event.pointerId);
    });
    this.svg.addEventListener("pointermove", (event) => {
      if (this.dragStart) this.shade(this.dragStart.time, this.locate(event).time);
    });
    this.svg.addEventListener("pointerup", (event) => this.endDrag(this.locate(event)));
    this.svg.addEventListener("pointercancel", () => this.endDrag(null));
  }

  note() {
    const parts = [];
    if (data.heapsLeftOut) parts.push(`${data.heapsLeftOut} smaller heaps (--pid picks one)`);
    if (data.marksLeftOut) {
      parts.push(`${formatAmount(data.marksLeftOut, "count")} tracepoint events ` +
        "(an even sample is marked; --format perfetto has them all)");
    }
    return [
      this.canNarrow ? "Drag to narrow the page to a time." : "",
      this.canNarrow && this.series.length
        ? "Click a tracepoint for its thread, up to the next." : "",
      parts.length ? `Left out: ${parts.join(", and ")}.` : "",
    ].join(" ");
  }

  add(tag, attributes, text = "") {
    const shape = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.textContent = text;
    return this.svg.appendChild(shape);
  }

  x(time) {
    const share = (time - data.begin) / Math.max(1, data.end - data.begin);
    return this.left + this.width * Math.min(1, Math.max(0, share));
  }

  y(bytes) {
    return this.bottom - PLOT.height * bytes / this.peak;
  }

  show(selection) {
    const edges = this.canNarrow ? selection.slices.edges : [];
    const isWhole = !selection.first && selection.last === edges.length - 1;
    this.period = isWhole || !this.canNarrow ? [] : [edges[selection.first], edges[selection.last]];
    this.draw();
  }

  shade(from = 0, to = 0) {
    const [left, right] = [from, to].map((time) => this.x(time)).sort((a, b) => a - b);
    this.shading.setAttribute("x", left);
    this.shading.setAttribute("width", from || to ? Math.max(2, right - left) : 0);
  }

  locate(event) {
    const box = this.svg.getBoundingClientRect();
    const x = event.clientX - box.left;
    return {
      x,
      time: Math.round(data.begin + (x - this.left) / this.width * (data.end - data.begin)),
      row: Math.floor((event.clientY - box.top - this.bottom - PLOT.axis) / PLOT.row),
    };
  }

  // From the mark to the thread's next one of the tracepoint that ends stretches, or else of any.
  stretchAt({ x, row }) {
    const distance = ([time]) => Math.abs(this.x(time) - x);
    const [mark] = (this.series[row]?.marks ?? []).filter((each) => distance(each) < 6)
      .sort((a, b) => distance(a) - distance(b));
    if (!mark) return { begin: "", end: "" };
    const later = this.series.filter(({ name }) => !state.to || name === state.to)
      .flatMap(({ marks }) => marks)
        .filter(([time, thread]) => thread === mark[1] && time > mark[0]);
    const { pid, tid } = data.threads[0][mark[1]];
    return { begin: mark[0], end: Math.min(data.end, ...later.map(([time]) => time)), pid, tid };
  }

  endDrag(end) {
    const start = this.dragStart;
    this.dragStart = null;
    this.shade(...this.period);
    if (!start || !end) return;
    changeState(Math.abs(end.x - start.x) < 4
      ? this.stretchAt(end)
      : { begin: Math.min(start.time, end.time), end: Math.max(start.time, end.time) });
  }

  draw() {
    this.width = Math.max(1, this.svg.clientWidth - this.left - PLOT.right);
    this.svg.replaceChildren();
    this.svg.style.height = `${this.bottom + PLOT.axis + this.series.length * PLOT.row}px`;
    this.drawAxes();
    this.heaps.forEach((heap) => this.drawHeap(heap));
    this.series.forEach((series, row) => this.drawMarks(series, row));
    this.shading = this.add("rect", { class: "period", height: "100%" });
    this.shade(...this.period);
  }

  drawAxes() {
    for (const bytes of this.heaps.length ? ticks(0, this.peak, 5, true) : []) {
      const y = this.y(bytes);
      this.add("path", { class: "grid", d: `M${this.left} ${y}h${this.width}` });
      this.add("text", { x: this.left - 6, y: y + 4, "text-anchor": "end" },
        formatAmount(bytes, data.heapUnit));
    }
    for (const time of ticks(data.begin, data.end, this.width / 100, false)) {
      const anchor = this.x(data.end) - this.x(time) < 25 ? "end" : "middle";
      this.add("text", { x: this.x(time), y: this.bottom + 15, "text-anchor": anchor },
        time ? formatAmount(time, "nanoseconds") : "0");
    }
  }

  drawHeap({ points, color, lastSeen, pid }) {
    const isChosen = !+state.pid || pid === +state.pid;
    const steps = points.map(([time, highest, last]) =>
      `H${this.x(time).toFixed(1)}V${this.y(highest).toFixed(1)}V${this.y(last).toFixed(1)}`);
    const outline = `M${this.x(points[0][0])} ${this.bottom}${steps.join("")}H${this.x(lastSeen)}`;
    this.add("path",
      { d: `${outline}V${this.bottom}Z`, fill: color, opacity: isChosen ? 0.14 : 0 });
    this.add("path", { class: "heap", d: outline, stroke: color, opacity: isChosen ? 1 : 0.3 });
  }

  drawMarks({ name, marks, color }, row) {
    const top = this.bottom + PLOT.axis + row * PLOT.row;
    const lines = (from, length) =>
      marks.map(([time]) => `M${this.x(time).toFixed(1)} ${from}v${length}`).join("");
    const label = name.length > PLOT.longestLabel ? `…${name.slice(1 - PLOT.longestLabel)}` : name;
    this.add("text", { x: this.left - 6, y: top + 11, "text-anchor": "end" }, label);
    this.add("path", { class: "mark", d: lines(top + 2, PLOT.row - 6), stroke: color });
    // Many lines across the plot would hide it.
    if (marks.length <= 40) {
      this.add("path", {
        d: lines(PLOT.top, this.bottom - PLOT.top), stroke: color, opacity: 0.5,
        "stroke-dasharray": "3 3",
      });
    }
  }

  describe(event) {
    const { x, time, row } = this.locate(event);
    const lines = [];
    if (row < 0 && time >= data.begin && time <= data.end) {
      lines.push(formatAmount(time, "nanoseconds"));
      for (const { name, points, lastSeen, hasEnded } of this.heaps) {
        const point = points.findLast(([start]) => start <= time);
        if (!point || (hasEnded && time > lastSeen)) continue;
        lines.push(`${name}: ${formatAmount(point[2], data.heapUnit)}` +
          (time > lastSeen ? " when last seen" : ""));
      }
    }
    for (const { name, marks } of row < 0 ? this.series : this.series.slice(row, row + 1)) {
      const near = marks.filter(([at]) => Math.abs(this.x(at) - x) < 4);
      for (const [at, thread, fields] of near.slice(0, 3)) {
        lines.push(`${name} at ${formatAmount(at, "nanoseconds")}, ` +
          `thread ${data.threads[0]?.[thread]?.name ?? "?"}: ${data.texts[fields]}`);
      }
    }
    if (lines.length) showTooltip(event, lines.slice(0, 16).join("\n"));
    else hideTooltip();
  }
}
