/* SPDX-License-Identifier: MIT */
/* global tree, allFrames, functions, IS_LEFT_OUT */
/* exported Stacks, Figure */

// What is shown for anything: an amount, how many things make it up, and the amount before.
class Figure {
  constructor() {
    this.amount = this.count = this.base = this.squaredError = 0;
  }

  add(columns, at) {
    this.amount += columns.amount[at];
    this.count += columns.count[at];
    this.base += columns.base[at];
    this.squaredError += columns.squaredError[at];
    return this;
  }
}

// One measure of the selection, on the call tree.
class Stacks {
  constructor(now, before) {
    const column = (side, name) => {
      const sums = new Float64Array(tree.count);
      side?.[name]?.forEach((value, row) => { sums[side.rows.node[row]] += value; });
      return sums;
    };
    this.own = {
      amount: column(now, "amount"), count: column(now, "count"), base: column(before, "amount"),
      squaredError: column(now, "squaredError"),
    };
    this.total = Object.fromEntries(Object.entries(this.own).map(([name, own]) => {
      const sums = own.slice();
      for (let at = tree.count - 1; at > 0; at--) sums[tree.caller[at]] += sums[at];
      return [name, sums];
    }));
  }

  static has({ amount, count, base }, at) {
    return amount[at] || count[at] || base[at];
  }

  // A box stands for several positions. Bottom-up, each comes with the stack's end that it is for.
  root(isBottomUp) {
    const box = { name: "all", places: [0], ends: [], isBottomUp, depth: 0 };
    for (let at = 1; isBottomUp && at < tree.count; at++) {
      if (Stacks.has(this.own, at)) box.ends.push(at);
    }
    // A total's error is more than that of its rows, and stands with the measure.
    return Object.assign(box, new Figure().add(this.total, 0), { squaredError: 0 });
  }

  // They are worked out only for the boxes that are drawn.
  children(box) {
    if (box.children) return box.children;
    const byFunction = new Map();
    const add = (at, end) => {
      const number = tree.function[at];
      if (!byFunction.has(number)) {
        byFunction.set(number, Object.assign(new Figure(), {
          name: functions[number].name, function: number, parent: box, places: [], ends: [],
          isBottomUp: box.isBottomUp, depth: box.depth + 1,
        }));
      }
      const child = byFunction.get(number).add(end ? this.own : this.total, end || at);
      child.places.push(at);
      if (end) child.ends.push(end);
    };
    if (box.isBottomUp) {
      box.ends.forEach((end, i) => {
        const at = box.parent ? tree.caller[box.places[i]] : end;
        if (at) add(at, end);
      });
    } else {
      for (const place of box.places) {
        for (let at = tree.firstCallee[place]; at; at = tree.next[at]) {
          if (Stacks.has(this.total, at)) add(at, 0);
        }
      }
    }
    box.children = [...byFunction.values()].sort((a, b) => b.amount - a.amount);
    return box.children;
  }

  // The box's frames, the largest first.
  framesOf(box) {
    const amounts = new Map();
    box.places.forEach((at, i) => {
      const amount = box.isBottomUp ? this.own.amount[box.ends[i]] : this.total.amount[at];
      if (at) amounts.set(tree.frame[at], (amounts.get(tree.frame[at]) ?? 0) + amount);
    });
    return [...amounts].sort((a, b) => b[1] - a[1]).map(([number]) => allFrames[number]);
  }

  // For each key, the sum of the stacks that have it at some position. Each counts once.
  sumOnce(keyAt) {
    const [sums, open] = [new Map(), new Set()];
    const pending = [0];
    while (pending.length) {
      const place = pending.pop();
      const key = place ? keyAt(Math.abs(place)) : null;
      if (place < 0) {
        open.delete(key);
        continue;
      }
      if (key !== null && !open.has(key)) {
        if (!sums.has(key)) sums.set(key, new Figure());
        sums.get(key).add(this.total, place);
        open.add(key);
        pending.push(-place);
      }
      for (let at = tree.firstCallee[place]; at; at = tree.next[at]) {
        if (Stacks.has(this.total, at)) pending.push(at);
      }
    }
    return sums;
  }

  // The least and the most that stacks with such a frame sum to: those left out may be such too.
  sumMatches(isMatch) {
    const sum = (test) => this.sumOnce((at) => (test(allFrames[tree.frame[at]]) ? 0 : null))
      .get(0)?.amount ?? 0;
    return [sum(isMatch), sum((frame) => isMatch(frame) || frame.flags & IS_LEFT_OUT)];
  }
}
