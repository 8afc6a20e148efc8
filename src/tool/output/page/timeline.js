/* global data, byId, element, groups, formatAmount, showTooltip, hideTooltip */
/* exported Timeline */

const HEAP_COLORS = ["#2f6fdb", "#e8710a", "#1e9e62", "#c2408f", "#7b57d6", "#8a8a2a"];
const MARK_COLORS = ["#0e9aa7", "#c2408f", "#b8860b", "#7b57d6", "#1e9e62", "#d64545"];
const PLOT = { top: 8, height: 150, right: 12, axis: 22, row: 18, longestLabel: 26 };

// Round values from zero up to the limit, about as many as asked for.
function ticks(limit, count, isBinary) {
  const rough = Math.max(1, limit / count);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = isBinary
    ? 2 ** Math.ceil(Math.log2(rough))
    : [1, 2, 5, 10].map((factor) => factor * decade).find((size) => size >= rough);
  return Array.from({ length: Math.floor(limit / step) + 1 }, (_, i) => i * step);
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

    byId("timeline-section").hidden = !this.heaps.length && !this.series.length;
    byId("timeline-title").textContent = `${this.heaps.length ? "Heap" : "Tracepoints"} over time`;
    byId("timeline-note").textContent = this.note();
    for (const heap of this.heaps) {
      const entry = byId("legend").appendChild(element("span", heap.name));
      entry.prepend(element("i"));
      entry.firstChild.style.background = heap.color;
    }
    this.svg.addEventListener("mousemove", (event) => this.describe(event));
    this.svg.addEventListener("mouseleave", hideTooltip);
  }

  note() {
    const parts = [];
    if (data.heapsLeftOut) parts.push(`${data.heapsLeftOut} smaller heaps (--pid picks one)`);
    if (data.marksLeftOut) {
      parts.push(`${formatAmount(data.marksLeftOut, "count")} tracepoint events ` +
        "(an even sample is marked; --format perfetto has them all)");
    }
    return parts.length ? `Left out: ${parts.join(", and ")}.` : "";
  }

  add(tag, attributes, text = "") {
    const shape = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.textContent = text;
    this.svg.append(shape);
  }

  x(time) {
    return this.left + this.width * time / Math.max(1, data.duration);
  }

  y(bytes) {
    return this.bottom - PLOT.height * bytes / this.peak;
  }

  draw() {
    this.width = Math.max(1, this.svg.clientWidth - this.left - PLOT.right);
    this.svg.replaceChildren();
    this.svg.style.height = `${this.bottom + PLOT.axis + this.series.length * PLOT.row}px`;
    this.drawAxes();
    this.heaps.forEach((heap) => this.drawHeap(heap));
    this.series.forEach((series, row) => this.drawMarks(series, row));
  }

  drawAxes() {
    for (const bytes of this.heaps.length ? ticks(this.peak, 5, true) : []) {
      const y = this.y(bytes);
      this.add("path", { class: "grid", d: `M${this.left} ${y}h${this.width}` });
      this.add("text", { x: this.left - 6, y: y + 4, "text-anchor": "end" },
        formatAmount(bytes, "bytes"));
    }
    for (const time of ticks(data.duration, this.width / 100, false)) {
      this.add("text", { x: this.x(time), y: this.bottom + 15, "text-anchor": "middle" },
        time ? formatAmount(time, "nanoseconds") : "0");
    }
  }

  drawHeap({ points, color, lastSeen }) {
    const steps = points.map(([time, highest, last]) =>
      `H${this.x(time).toFixed(1)}V${this.y(highest).toFixed(1)}V${this.y(last).toFixed(1)}`);
    const outline = `M${this.x(points[0][0])} ${this.bottom}${steps.join("")}H${this.x(lastSeen)}`;
    this.add("path", { d: `${outline}V${this.bottom}Z`, fill: color, opacity: 0.14 });
    this.add("path", { class: "heap", d: outline, stroke: color });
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
    const box = this.svg.getBoundingClientRect();
    const x = event.clientX - box.left;
    const time = (x - this.left) / this.width * data.duration;
    const row = Math.floor((event.clientY - box.top - this.bottom - PLOT.axis) / PLOT.row);
    const lines = [];
    if (row < 0 && time >= 0 && time <= data.duration) {
      lines.push(formatAmount(Math.round(time), "nanoseconds"));
      for (const { name, points, lastSeen, hasEnded } of this.heaps) {
        const point = points.findLast(([start]) => start <= time);
        if (!point || (hasEnded && time > lastSeen)) continue;
        lines.push(`${name}: ${formatAmount(point[2], "bytes")}` +
          (time > lastSeen ? " when last seen" : ""));
      }
    }
    for (const { name, marks } of row < 0 ? this.series : this.series.slice(row, row + 1)) {
      const near = marks.filter(([at]) => Math.abs(this.x(at) - x) < 4);
      for (const [at, thread, fields] of near.slice(0, 3)) {
        lines.push(`${name} at ${formatAmount(at, "nanoseconds")}, ` +
          `thread ${data.texts[thread]}: ${data.texts[fields]}`);
      }
    }
    if (lines.length) showTooltip(event, lines.slice(0, 16).join("\n"));
    else hideTooltip();
  }
}
