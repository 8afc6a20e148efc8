/* SPDX-License-Identifier: MIT */
/* global data, state, changeState, tree, allFrames, functions, byId, describeFigure, figureColumns,
   describePlace, Table, Figure, Narrowing */
/* exported Calls */

const FIRST_CALLS = 8;

// One function: who calls it, its own lines, and what it calls.
class Calls {
  constructor() {
    this.tables = Object.fromEntries(["callers", "lines", "callees"].map((name) =>
      [name, new Table(byId(name), FIRST_CALLS)]));
    byId("lines").hidden = Boolean(data.basePath);
    byId("close-calls").addEventListener("click", () => changeState({ function: "" }));
  }

  // Without debug information, one function has a frame for each address, and all look the same.
  // This returns, for each frame, the first frame that looks like it. Lines move between builds,
  // so a comparison has one row for each function.
  static mergeFrames() {
    const firsts = new Map();
    return allFrames.map((frame, number) => {
      const key = JSON.stringify([frame.function, data.basePath || describePlace(frame)]);
      if (!firsts.has(key)) firsts.set(key, number);
      return firsts.get(key);
    });
  }

  fill(name, sums, measure) {
    const rows = [...sums].map(([number, figure]) => ({
      ...allFrames[number], ...describePlace(allFrames[number]), figure,
      choice: name === "lines" ? null : { function: allFrames[number].function },
    }));
    const columns = [
      { name: "function", value: (row) => row.name, title: (row) => row.fullName },
      {
        name: "location", value: (row) => row.where, title: (row) => row.path,
        isMinor: name !== "lines",
      },
      ...figureColumns(measure, (row) => row.figure, rows),
    ];
    if (data.basePath) columns.splice(1, 1);
    this.tables[name].show(columns.slice(name === "lines" ? 1 : 0), rows, `-${measure.name}`);
  }

  show(stacks, measure) {
    const number = state.function === "" ? -2 : +state.function;
    const section = byId("calls");
    const isNew = number !== this.number && this.number !== undefined;
    this.number = number;
    section.hidden = !functions[number];
    if (section.hidden) return;
    byId("calls-title").textContent = functions[number].name;
    byId("calls-title").title = functions[number].fullName;
    section.querySelector(".columns").hidden = !stacks.isKnown;
    if (!stacks.isKnown) {
      delete byId("calls-total").dataset.value;
      byId("calls-total").textContent = Narrowing.whyUnknown(measure);
      return;
    }
    this.merged = this.merged ?? Calls.mergeFrames();
    const frameAt = (at) => this.merged[tree.frame[at]];
    const isChosen = (at) => tree.function[at] === number;
    const whole = stacks.sumOnce((at) => (isChosen(at) ? 0 : null)).get(0) ?? new Figure();
    const own = new Figure();
    for (let at = 1; at < tree.count; at++) {
      if (isChosen(at)) own.add(stacks.own, at);
    }
    byId("calls-total").dataset.value = whole.amount;
    byId("calls-total").textContent = `In all ${describeFigure(whole, measure, stacks)}; ` +
      `by itself ${describeFigure(own, measure, stacks)}`;
    this.fill("callers", stacks.sumOnce((at) =>
      (isChosen(at) && tree.caller[at] ? frameAt(tree.caller[at]) : null)), measure);
    this.fill("lines", stacks.sumOnce((at) => (isChosen(at) ? frameAt(at) : null)), measure);
    this.fill("callees", stacks.sumOnce((at) =>
      (isChosen(tree.caller[at]) ? frameAt(at) : null)), measure);
    // The button that was clicked may have been replaced, so the keyboard needs a new place.
    if (isNew && !byId("flame").contains(document.activeElement)) byId("calls-title").focus();
  }
}
