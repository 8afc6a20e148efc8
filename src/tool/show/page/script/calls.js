/* SPDX-License-Identifier: MIT */
/* global data, state, changeState, tree, allFrames, functions, byId, formatAmount, formatChange,
   describeFigure, errorColumn, describePlace, Table, Figure */
/* exported Calls */

const FIRST_CALLS = 8;

// One function: who calls it, its own lines, and what it calls.
class Calls {
  constructor() {
    this.tables = Object.fromEntries(["callers", "lines", "callees"].map((name) =>
      [name, new Table(byId(name), FIRST_CALLS)]));
    byId("close-calls").addEventListener("click", () => changeState({ function: "" }));
  }

  fill(name, sums, measure) {
    const spell = data.basePath ? formatChange : formatAmount;
    const columns = [
      { name: "function", value: (row) => row.name },
      { name: "location", value: (row) => row.where },
      {
        name: measure.name, value: (row) => row.amount - row.base,
        format: (amount) => spell(amount, measure.unit),
      },
    ];
    if (!data.basePath && [...sums.values()].some((figure) => figure.squaredError)) {
      columns.push(errorColumn(measure, (row) => row));
    }
    if (measure.noun && measure.counted !== measure.quantity) {
      columns.push({
        name: `${measure.noun}s`, value: (row) => row.count,
        format: (count) => formatAmount(count, "count"),
      });
    }
    const rows = [...sums].map(([number, figure]) => ({
      ...figure, ...describePlace(allFrames[number]), name: allFrames[number].name,
      choice: name === "lines" ? null : { function: allFrames[number].function },
    }));
    this.tables[name].show(columns.slice(name === "lines" ? 1 : 0), rows, `-${measure.name}`);
  }

  show(stacks, measure) {
    const number = state.function === "" ? -2 : +state.function;
    const section = byId("calls");
    const isNew = number !== this.number && this.number !== undefined;
    this.number = number;
    section.hidden = !functions[number];
    if (section.hidden) return;
    const isChosen = (at) => tree.function[at] === number;
    const whole = stacks.sumOnce((at) => (isChosen(at) ? 0 : null)).get(0) ?? new Figure();
    const own = new Figure();
    for (let at = 1; at < tree.count; at++) {
      if (isChosen(at)) own.add(stacks.own, at);
    }
    byId("calls-title").textContent = functions[number].name;
    byId("calls-total").dataset.value = whole.amount;
    byId("calls-total").textContent = `In all ${describeFigure(whole, measure, stacks)}; ` +
      `by itself ${describeFigure(own, measure, stacks)}`;
    this.fill("callers", stacks.sumOnce((at) =>
      (isChosen(at) && tree.caller[at] ? tree.frame[tree.caller[at]] : null)), measure);
    this.fill("lines", stacks.sumOnce((at) => (isChosen(at) ? tree.frame[at] : null)), measure);
    this.fill("callees", stacks.sumOnce((at) =>
      (isChosen(tree.caller[at]) ? tree.frame[at] : null)), measure);
    // The button that led here may be gone.
    if (isNew && !byId("flame").contains(document.activeElement)) byId("calls-title").focus();
  }
}
