/* SPDX-License-Identifier: MIT */
/* global data, text, state, ERROR_PARTS, Holdings */
/* exported Narrowing */

// As in slices.h.
const [IS_IDLE, IS_LEFTOVER] = [1, 2];

// The part of one trace that the user has narrowed the page to, and its amounts of each measure.
// These are the amounts that report gives with the words in this.options.
class Narrowing {
  // The side is 1 for the trace that is compared with, and otherwise 0.
  constructor(side) {
    this.whole = side ? data.stacks.baseSums : data.stacks.sums;
    this.slices = data.slices[side];
    this.threads = data.threads[side];
    this.options = [];
    this.cache = new Map();
    if (!this.slices) return;
    const [inTime, ...others] =
      data.basePath ? [] : [this.timeTest(), this.threadTest(), this.stretchTest()];
    const tests = others.filter(Boolean);
    this.takenAtAnyTime = Uint8Array.from(this.slices.rows.node, (_, row) =>
      tests.every((test) => test(row)));
    this.taken = inTime
      ? this.takenAtAnyTime.map((isTaken, row) => isTaken && inTime(row)) : this.takenAtAnyTime;
  }

  get isNarrowed() {
    return this.options.length > 0;
  }

  get isOfWholeProcesses() {
    return !this.has("--begin", "--end", "--tid", "--between");
  }

  has(...options) {
    return this.options.some((word) => options.includes(word));
  }

  // The chosen time is widened to the nearest edges. slots.h explains edges and slots.
  timeTest() {
    const { edges, rows } = this.slices;
    this.first = state.begin ? Math.max(0, edges.findLastIndex((at) => at <= +state.begin)) : 0;
    this.last = state.end ? edges.findIndex((at) => at >= +state.end) : -1;
    this.last = this.last < 0 ? edges.length - 1 : Math.max(this.first, this.last);
    if (this.first) this.options.push("--begin", `${edges[this.first]}ns`);
    if (this.last < edges.length - 1) this.options.push("--end", `${edges[this.last]}ns`);
    const lowest = this.has("--begin") ? 2 * this.first + 1 : 0;
    const highest = this.has("--end") ? 2 * this.last + 1 : Infinity;
    return this.isNarrowed && ((row) => rows.slot[row] >= lowest && rows.slot[row] <= highest);
  }

  threadTest() {
    const keys = ["pid", "tid"].filter((key) => +state[key]);
    const isTaken = this.threads.map((thread) => keys.every((key) => thread[key] === +state[key]));
    for (const key of keys) this.options.push(`--${key}`, String(+state[key]));
    return keys.length && ((row) => isTaken[this.slices.rows.thread[row]]);
  }

  // phases.h explains phases. An opening event has the phase from before it, but is in its stretch.
  stretchTest() {
    const { phases, rows, hasPhases } = this.slices;
    const [from, to] = [state.from, state.to].map((name) =>
      data.tracepoints.findIndex((each) => text(each.name) === name));
    if (!hasPhases || from < 0 || to < 0) return null;
    const isBetween = phases.map((phase) => phase[from * data.tracepoints.length + to] === "1");
    this.options.push("--between", state.from, state.to);
    return (row) => isBetween[rows.phase[row]] || rows.event[row] === data.tracepoints[from].name;
  }

  // Returns the rows, an amount and a count for each, and their total. An estimate also has the
  // square of each row's error. If isExact is false, the true amounts may be larger. Returns null
  // if the amounts are unknown, and whyUnknown then gives the reason.
  amounts(measure, needsSlices = false, ofEachProcess = false) {
    const key = `${measure.name} ${this.isNarrowed || needsSlices} ${ofEachProcess}`;
    if (!measure.isRecorded) return null;
    if (!this.cache.has(key)) {
      const found = this.isNarrowed || needsSlices
        ? this.slices && this[measure.narrowing](measure, ofEachProcess)
        : this.pick(this.whole, measure, () => true);
      if (found) found.total = found.amount.reduce((sum, amount) => sum + amount, 0);
      this.cache.set(key, found ?? null);
    }
    return this.cache.get(key);
  }

  static whyUnknown({ title, isRecorded, isRate, narrowing }) {
    if (!isRecorded) return `The ${title} cannot be told from what was recorded.`;
    if (narrowing === "peak") {
      return "These blocks came and went between two of the timeline's steps, so the page does " +
        "not have their peak. Give report the options above.";
    }
    return `The page cannot narrow the ${title} to this choice. It has that only for ` +
      `${isRate ? "whole processes and the whole time" : "one moment"}. ` +
      "Give report the options above, or choose Show all.";
  }

  pick(rows, measure, isTaken) {
    const [amount, count] = [measure.quantity, measure.counted].map((quantity) =>
      rows.quantities[quantity]?.map((value, row) => (isTaken(row) ? value : 0)) ??
      new Float64Array(rows.node.length));
    const squaredError = rows.errors[measure.quantity]
      ?.map((error, row) => (isTaken(row) ? (error / ERROR_PARTS) ** 2 : 0));
    return { rows, amount, count, squaredError, isExact: true };
  }

  holdings(measure, isTaken = (row) => this.taken[row]) {
    return new Holdings(this.slices, this.threads, measure.ledger, isTaken);
  }

  // The methods from here on are the ways of narrowing. measures.c gives each measure one of them.

  sum(measure) {
    return this.pick(this.slices.rows, measure, (row) => this.taken[row]);
  }

  // A wait's event comes at the wait's end, but is selected if the wait began in the chosen time.
  events(measure) {
    const { edges, longWaits } = this.slices;
    const found = this.sum(measure);
    longWaits.row.forEach((row, i) => {
      const [start, end] = [longWaits.start[i], edges[this.last]];
      if (!longWaits.endsInEvent[i] || !this.takenAtAnyTime[row] || !this.has("--end")) return;
      if (start <= end && start + longWaits.length[i] > end) found.count[row] = ++found.amount[row];
    });
    return found;
  }

  // A state is of one moment, which report chose for the whole page. A process or a thread has a
  // share of it. One with no share may not have been looked at then, so its amount is unknown.
  state(measure) {
    if (this.has("--begin", "--end", "--between")) return null;
    const found = { ...this.sum(measure), isShare: this.isNarrowed };
    return this.isNarrowed && !found.amount.some(Boolean) ? null : found;
  }

  // A rate is fitted to all that a process has allocated at a stack, over the whole time.
  rate(measure) {
    return this.isOfWholeProcesses ? this.sum(measure) : null;
  }

  // A process that has exited holds nothing. But if all have exited, what they held then is meant.
  live(measure) {
    if (!this.has("--end")) return this.sum(measure);
    const { rows, changes, edges } = this.slices;
    const isRunning = ({ end, isExec }) => (end < 0 ? !isExec : end > edges[this.last]);
    const isAnyRunning = rows.ledger.some((ledger, row) =>
      ledger === measure.ledger && isRunning(this.threads[rows.thread[row]]));
    const isCounted = this.threads.map((each) => isRunning(each) || !(isAnyRunning || each.isExec));
    return this.holdings(measure, (row) => this.taken[row] && isCounted[rows.thread[row]])
      .sum((i) => changes.slot[i] <= 2 * this.last + 1, rows.errors[measure.quantity]);
  }

  // The peak of a selection is the most that the selected blocks held at one time.
  peak(measure, ofEachProcess) {
    const { rows, hasAllChanges } = this.slices;
    const holdings = this.holdings(measure);
    if (!this.isOfWholeProcesses) {
      const highest = holdings.replay().highest(ofEachProcess);
      const found = holdings.sum((i, ledger) => highest.has(ledger) && i < ledger.changeCount,
        rows.errors[measure.quantity]);
      const [ledger] = highest;
      const isExact = hasAllChanges || !ledger;
      return isExact || found.amount.some(Boolean) ? { ...found, isExact, ledger } : null;
    }
    // As in report, a table by process leaves out what only the kernel has counted.
    const ledgerOf = (row) =>
      !(ofEachProcess && rows.flags[row] & IS_LEFTOVER) && holdings.ledgerOfRow[row];
    rows.quantities[measure.quantity]?.forEach((amount, row) => {
      if (ledgerOf(row)) ledgerOf(row).peak += amount;
    });
    const highest = holdings.highest(ofEachProcess);
    const found = this.pick(rows, measure, (row) => highest.has(ledgerOf(row)));
    return { ...found, ledger: [...highest][0] };
  }

  // A wait counts for as much of it as lies in the chosen time. A sleep that only the kernel has
  // counted has no exact time, so it is "possible" unless its whole period is chosen.
  waits(measure) {
    const { rows, edges, longWaits } = this.slices;
    const keepsIdle = this.has("--tid", "--between");
    const isCounted = (row) => keepsIdle || !(rows.flags[row] & IS_IDLE);
    const found = this.pick(rows, measure, (row) => this.taken[row] && isCounted(row));
    const begin = this.has("--begin") ? edges[this.first] : -Infinity;
    const end = this.has("--end") ? edges[this.last] : Infinity;
    found.possible = 0;
    longWaits.row.forEach((row, i) => {
      const [start, length, asleep] =
        [longWaits.start[i], longWaits.length[i], longWaits.unattributed[i]];
      const part = Math.min(start + length, end) - Math.max(start, begin);
      if (!this.takenAtAnyTime[row] || !isCounted(row) || (part <= 0 && part < length)) return;
      if (asleep && part < length) {
        found.possible += Math.min(asleep, part);
      } else {
        found.amount[row] += asleep || part;
        found.count[row] += asleep ? 0 : 1;
      }
    });
    return found;
  }
}
