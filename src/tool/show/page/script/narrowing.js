/* SPDX-License-Identifier: MIT */
/* global data, text, state */
/* exported Narrowing */

// As in rows.c.
const ERROR_PARTS = 64;

// Which rows of one trace the user has narrowed to, and what they add to each measure. It gives
// what report gives for the same options.
class Narrowing {
  constructor(side) {
    this.whole = side ? data.stacks.baseSums : data.stacks.sums;
    this.slices = data.slices[side];
    this.threads = data.threads[side];
    this.options = [];
    this.cache = new Map();
    if (!this.slices) return;
    const tests = data.basePath ? [] : [this.timeTest(), this.threadTest(), this.stretchTest()];
    this.isOfProcesses = !this.options.some((word) => /^--(begin|end|tid|between)$/.test(word));
    this.taken = new Uint8Array(this.slices.rows.node.length).fill(1);
    for (const test of tests.filter(Boolean)) {
      for (let row = 0; row < this.taken.length; row++) this.taken[row] &= test(row);
    }
  }

  get isNarrowed() {
    return this.options.length > 0;
  }

  // Each edge has a slot to itself, between those of the times before and after it.
  timeTest() {
    const { edges, rows } = this.slices;
    this.first = state.begin ? Math.max(0, edges.findLastIndex((at) => at <= +state.begin)) : 0;
    this.last = state.end ? edges.findIndex((at) => at >= +state.end) : -1;
    this.last = this.last < 0 ? edges.length - 1 : Math.max(this.first, this.last);
    if (this.first) this.options.push("--begin", `${edges[this.first]}ns`);
    if (this.last < edges.length - 1) this.options.push("--end", `${edges[this.last]}ns`);
    return this.isNarrowed &&
      ((row) => rows.slot[row] > 2 * this.first && rows.slot[row] <= 2 * this.last + 1);
  }

  threadTest() {
    const keys = ["pid", "tid"].filter((key) => +state[key]);
    const isTaken = this.threads.map((thread) => keys.every((key) => thread[key] === +state[key]));
    for (const key of keys) this.options.push(`--${key}`, String(+state[key]));
    return keys.length && ((row) => isTaken[this.slices.rows.thread[row]]);
  }

  // A phase has a digit for each pair of tracepoints, which says if its thread is between them.
  stretchTest() {
    const { phases, rows, hasPhases } = this.slices;
    const [from, to] = [state.from, state.to].map((name) =>
      data.tracepoints.findIndex((each) => text(each.name) === name));
    if (!hasPhases || from < 0 || to < 0) return null;
    const isBetween = phases.map((phase) => phase[from * data.tracepoints.length + to] === "1");
    this.options.push("--between", state.from, state.to);
    return (row) => isBetween[rows.phase[row]] || rows.event[row] === data.tracepoints[from].name;
  }

  // Rows, with an amount and a count for each; or null if the page cannot tell. Where isExact is
  // false, the true amounts are larger. Estimates have the square of their error, if it is known.
  amounts(measure, needsSlices = false, ofEachProcess = false) {
    const key = `${measure.name} ${this.isNarrowed || needsSlices} ${ofEachProcess}`;
    if (!this.cache.has(key)) {
      const found = this.isNarrowed || needsSlices
        ? this.slices && this[measure.narrowing]?.(measure, ofEachProcess)
        : this.pick(this.whole, measure, () => true);
      if (found) found.total = found.amount.reduce((sum, amount) => sum + amount, 0);
      this.cache.set(key, found ?? null);
    }
    return this.cache.get(key);
  }

  pick(rows, measure, isTaken) {
    const [amount, count] = [measure.quantity, measure.counted].map((quantity) =>
      rows.quantities[quantity]?.map((value, row) => (isTaken(row) ? value : 0)) ??
      new Float64Array(rows.node.length));
    const squaredError = rows.errors[measure.quantity]
      ?.map((error, row) => (isTaken(row) ? (error / ERROR_PARTS) ** 2 : 0));
    return { rows, amount, count, squaredError, isExact: true };
  }

  sum(measure) {
    return this.pick(this.slices.rows, measure, (row) => this.taken[row]);
  }

  // A process that has exited holds nothing, unless all have. A restated sample has no one time.
  live(measure) {
    const { rows, changes, edges } = this.slices;
    const isRunning = ({ end, isExec }) => (end < 0 ? !isExec : end > edges[this.last]);
    const isTimed = this.options.some((word) => /^--(begin|end|between)$/.test(word));
    if (data.isSampled && isTimed) return null;
    if (!this.options.includes("--end")) return this.sum(measure);
    const isAnyRunning = rows.ledger.some((ledger, row) =>
      ledger && isRunning(this.threads[rows.thread[row]]));
    const isCounted = this.threads.map((each) => isRunning(each) || !(isAnyRunning || each.isExec));
    return this.sumChanges((i) => {
      const row = changes.row[i];
      return this.taken[row] && rows.ledger[row] && isCounted[rows.thread[row]] &&
        changes.slot[i] <= 2 * this.last + 1;
    });
  }

  heapPeak(measure, ofEachProcess) {
    return this.peak(measure, ofEachProcess, true);
  }

  mappedPeak(measure, ofEachProcess) {
    return this.peak(measure, ofEachProcess, false);
  }

  // The ledger of each selected row, as an index in a list that is in report's order.
  findLedgers(isOfHeaps) {
    const { rows } = this.slices;
    const byKey = new Map();
    const ofRows = Array.from(this.taken, (isTaken, row) => {
      if (!isTaken || rows.ledger[row] > 0 !== isOfHeaps) return null;
      const { process } = this.threads[rows.thread[row]];
      const key = process * 2 ** 32 + rows.ledger[row];
      if (!byKey.has(key)) byKey.set(key, { key, process, live: 0, peak: 0, changeCount: 0 });
      return byKey.get(key);
    });
    return { ofRows, list: [...byKey.values()].sort((a, b) => a.key - b.key) };
  }

  // Without every change in order, a ledger's size is known only at the end of each slot.
  replay({ ofRows, list }) {
    const { changes, hasAllChanges } = this.slices;
    const changed = new Set();
    const note = (ledger, count) => {
      if (ledger.live > ledger.peak) [ledger.peak, ledger.changeCount] = [ledger.live, count];
    };
    for (let i = 0; i < changes.row.length; i++) {
      const ledger = ofRows[changes.row[i]];
      if (ledger) {
        ledger.live += changes.bytes[i];
        if (hasAllChanges) note(ledger, i + 1);
        else changed.add(ledger);
      }
      if (!hasAllChanges && changes.slot[i] !== changes.slot[i + 1]) {
        changed.forEach((each) => note(each, i + 1));
        changed.clear();
      }
    }
    return list;
  }

  peak(measure, ofEachProcess, isOfHeaps) {
    const { rows, changes, hasAllChanges } = this.slices;
    const ledgers = this.findLedgers(isOfHeaps);
    const highest = new Map();
    if (this.isOfProcesses) {
      ledgers.ofRows.forEach((ledger, row) => {
        if (ledger) ledger.peak += rows.quantities[measure.quantity]?.[row] ?? 0;
      });
    } else {
      this.replay(ledgers);
    }
    for (const ledger of ledgers.list) {
      const key = ofEachProcess && ledger.process;
      if (!(highest.get(key)?.peak >= ledger.peak)) highest.set(key, ledger);
    }
    const winners = new Set(highest.values());
    if (this.isOfProcesses) {
      return this.pick(rows, measure, (row) => winners.has(ledgers.ofRows[row]));
    }
    const found = this.sumChanges((i) => winners.has(ledgers.ofRows[changes.row[i]]) &&
      i < ledgers.ofRows[changes.row[i]].changeCount);
    return { ...found, isExact: hasAllChanges };
  }

  sumChanges(isTaken) {
    const { rows, changes } = this.slices;
    const [amount, count] = [0, 1].map(() => new Float64Array(rows.node.length));
    for (let i = 0; i < changes.row.length; i++) {
      if (!isTaken(i)) continue;
      amount[changes.row[i]] += changes.bytes[i];
      count[changes.row[i]] += changes.blocks[i];
    }
    return { rows, amount, count, isExact: true };
  }
}
