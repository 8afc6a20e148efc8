/* SPDX-License-Identifier: MIT */
/* global tree, allFrames, functions, IS_LEFT_OUT */
/* exported Stacks, Figure */

// What the page shows for a frame or a row. The count is of the blocks, calls or waits that make up
// the amount. In a comparison the count is a change, and the base is the amount in the other trace.
// The size is a frame's width.
class Figure {
  constructor() {
    this.amount = this.count = this.base = this.size = this.squaredError = 0;
  }

  add(columns, at) {
    this.amount += columns.amount[at];
    this.count += columns.count[at];
    this.base += columns.base[at];
    this.size += columns.size[at];
    this.squaredError += columns.squaredError[at];
    return this;
  }
}

// The amounts of one measure on the call tree: each node's own, and its total with its callees.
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
    // A stack that has shrunk or is gone keeps its former width, so that the graph shows the fix.
    this.own.size = this.own.amount.map((amount, at) => Math.max(amount, this.own.base[at]));
    column(before, "count").forEach((count, at) => { this.own.count[at] -= count; });
    this.isKnown = Boolean(now);
    this.total = Object.fromEntries(Object.entries(this.own).map(([name, own]) => {
      const sums = own.slice();
      for (let at = tree.count - 1; at > 0; at--) sums[tree.caller[at]] += sums[at];
      return [name, sums];
    }));
  }

  static has({ amount, count, base }, at) {
    return amount[at] || count[at] || base[at];
  }

  // A box is a frame of the graph. It merges the places in the tree that have the same function.
  // In the bottom-up graph, ends[i] is the innermost node of the stack that led to places[i].
  root(isBottomUp) {
    const box = { name: "all", places: [0], ends: [], isBottomUp, depth: 0 };
    for (let at = 1; isBottomUp && at < tree.count; at++) {
      if (Stacks.has(this.own, at)) box.ends.push(at);
    }
    // The error of the total is larger than that of its rows, and the measure's button shows it.
    return Object.assign(box, new Figure().add(this.total, 0), { squaredError: 0 });
  }

  // A box's children are worked out only when the box is drawn.
  children(box) {
    if (box.children) return box.children;
    const byFunction = new Map();
    const add = (at, end) => {
      const number = tree.function[at];
      if (!byFunction.has(number)) {
        byFunction.set(number, Object.assign(new Figure(), {
          ...functions[number], function: number, parent: box, places: [], ends: [],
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
    box.children = [...byFunction.values()].sort((a, b) => b.size - a.size);
    return box.children;
  }

  // The box's frames, the largest first.
  framesOf(box) {
    const amounts = new Map();
    box.places.forEach((at, i) => {
      const amount = box.isBottomUp ? this.own.size[box.ends[i]] : this.total.size[at];
      if (at) amounts.set(tree.frame[at], (amounts.get(tree.frame[at]) ?? 0) + amount);
    });
    return [...amounts].sort((a, b) => b[1] - a[1]).map(([number]) => allFrames[number]);
  }

  // keyAt gives a node a key, or null. This returns, for each key, the sum of the stacks that have
  // such a node. A stack counts once for a key, even if it is recursive.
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

  // The sum of the stacks that have a matching frame, as a lower and an upper bound. The two differ
  // if frames were left out of the page, since those may match too.
  sumMatches(isMatch) {
    const sum = (test) => this.sumOnce((at) => (test(allFrames[tree.frame[at]]) ? 0 : null))
      .get(0)?.amount ?? 0;
    return [sum(isMatch), sum((frame) => isMatch(frame) || frame.flags & IS_LEFT_OUT)];
  }
}
