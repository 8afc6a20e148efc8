/* SPDX-License-Identifier: MIT */
/* global text, ERROR_PARTS */
/* exported Holdings */

// Replays the changes in what some rows of the slices held. A ledger is one heap or address space.
class Holdings {
  // The kind is a measure's "ledger", which tells heaps from address spaces.
  constructor(slices, threads, kind, isTaken) {
    const { rows } = slices;
    const byKey = new Map();
    this.slices = slices;
    this.ledgerOfRow = Array.from(rows.ledger, (ofRow, row) => {
      if (ofRow !== kind || !isTaken(row)) return null;
      const { process, processName, pid } = threads[rows.thread[row]];
      const key = process * 2 ** 32 + rows.label[row];
      if (!byKey.has(key)) {
        const name = `${processName} ${text(rows.label[row])}`.trim();
        byKey.set(key, { key, name, process, pid, live: 0, peak: 0, changeCount: 0, points: [] });
      }
      return byKey.get(key);
    });
    // Of two equal peaks, report takes that of the earlier process.
    this.ledgers = [...byKey.values()].sort((a, b) => a.key - b.key);
  }

  // Gives each ledger its peak, the number of changes up to that peak, and a point for each slot.
  // Without every change in order, a ledger's size is known only at the end of each slot.
  replay() {
    const { changes, hasAllChanges, edges } = this.slices;
    const highestInSlot = new Map();
    const note = (ledger, count) => {
      if (ledger.live > ledger.peak) [ledger.peak, ledger.changeCount] = [ledger.live, count];
    };
    for (let i = 0; i < changes.row.length; i++) {
      const ledger = this.ledgerOfRow[changes.row[i]];
      if (ledger) {
        ledger.live += changes.bytes[i];
        if (hasAllChanges) note(ledger, i + 1);
        highestInSlot.set(ledger,
          hasAllChanges ? Math.max(ledger.live, highestInSlot.get(ledger) ?? 0) : 0);
      }
      if (changes.slot[i] === changes.slot[i + 1]) continue;
      const start = edges[Math.max(0, changes.slot[i] - 1) >> 1];
      for (const [each, highest] of highestInSlot) {
        note(each, i + 1);
        each.points.push([Math.max(start, each.points.at(-1)?.[0] ?? 0),
          Math.max(highest, each.live), each.live]);
      }
      highestInSlot.clear();
    }
    return this;
  }

  // The ledger with the highest peak, or that of each process.
  highest(ofEachProcess) {
    const found = new Map();
    for (const ledger of this.ledgers) {
      const key = ofEachProcess && ledger.process;
      if (!(found.get(key)?.peak >= ledger.peak)) found.set(key, ledger);
    }
    return new Set(found.values());
  }

  // What each row holds after the changes that the test accepts. It gets a change and its ledger.
  sum(isCounted, isEstimate) {
    const { rows, changes } = this.slices;
    const [amount, count, squares] = [0, 1, 2].map(() => new Float64Array(rows.node.length));
    for (let i = 0; i < changes.row.length; i++) {
      const row = changes.row[i];
      if (!this.ledgerOfRow[row] || !isCounted(i, this.ledgerOfRow[row])) continue;
      amount[row] += changes.bytes[i];
      count[row] += changes.blocks[i];
      squares[row] += Math.sign(changes.error[i]) * (changes.error[i] / ERROR_PARTS) ** 2;
    }
    // Rounding may leave a little of the error of a row whose blocks have all been freed.
    const squaredError = isEstimate ? squares.map((sum, row) => (count[row] ? sum : 0)) : undefined;
    return { rows, amount, count, squaredError, isExact: true };
  }
}
