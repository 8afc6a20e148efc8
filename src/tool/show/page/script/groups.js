/* SPDX-License-Identifier: MIT */
/* global data, text, tree, allFrames, functions, IS_NAMED, IS_MARK, describePlace */
/* exported GROUPINGS, sumGroups */

const siteOf = (rows, row) => tree.frame[tree.site[rows.node[row]]];

// A grouping gives each row a number, and describes a number. Equal descriptions are one group.
function byCallSite(describe) {
  return {
    numberOf: siteOf,
    describe: (number) =>
      (allFrames[number].flags & IS_MARK
        ? { name: allFrames[number].name } : describe(allFrames[number])),
  };
}

function byThread(describe) {
  return {
    needsSlices: true,
    numberOf: (rows, row) => rows.thread[row],
    describe: (number, selection) => describe(selection.threads[number], number),
  };
}

function byBin(name) {
  return {
    needsSlices: true,
    isHistogram: true,
    numberOf: (rows, row) => rows[name][row],
    describe: (number) => ({ name: data.bins[name][number], order: number || Infinity }),
  };
}

const GROUPINGS = {
  site: byCallSite((frame) => ({
    name: frame.name, function: frame.function, file: frame.file,
    ...(data.basePath ? {} : describePlace(frame)),
  })),
  function: byCallSite((frame) => ({
    name: frame.name, function: frame.function, file: frame.file,
    where: frame.flags & IS_NAMED ? functions[frame.function].module : "",
  })),
  file: byCallSite((frame) =>
    ({ name: frame.file || "[no file]", where: frame.file || data.basePath ? "" : frame.module })),
  module: byCallSite((frame) => ({ name: frame.module || "[no module]" })),
  thread: byThread(({ name, pid, tid }, number) =>
    (data.basePath ? { name } : { name, identity: number, choice: { pid, tid } })),
  process: byThread(({ processName: name, pid, process }) =>
    (data.basePath ? { name } : { name, identity: process, choice: { pid, tid: "" } })),
  size: byBin("size"),
  lifetime: byBin("lifetime"),
  event: { numberOf: (rows, row) => rows.event[row], describe: (name) => ({ name: text(name) }) },
  field: {
    needsSlices: true,
    numberOf: (rows, row) => rows.field[row],
    describe: (name) => ({ name: text(name) }),
  },
};

// Each group has, for each measure, its amount, its count and the square of its error; in a
// comparison, those of the change.
function sumGroups(name, selections, measures) {
  const grouping = GROUPINGS[name];
  const groups = new Map();
  selections.forEach((selection, side) => {
    const ofNumbers = [];
    const groupOf = (number) => {
      const group = grouping.describe(number, selection);
      const key = JSON.stringify([group.name, group.path, group.where, group.identity]);
      const zeroes = () => measures.map(() => 0);
      if (!groups.has(key)) {
        groups.set(key, { ...group, amounts: zeroes(), counts: zeroes(), squaredErrors: zeroes() });
      }
      return groups.get(key);
    };
    measures.forEach((measure, column) => {
      const { rows, amount, count, squaredError } =
        selection.amounts(measure, grouping.needsSlices, name === "process");
      for (let row = 0; row < amount.length; row++) {
        if (!amount[row] && !count[row]) continue;
        const number = grouping.numberOf(rows, row);
        const group = ofNumbers[number] ?? (ofNumbers[number] = groupOf(number));
        group.amounts[column] += side ? -amount[row] : amount[row];
        group.counts[column] += side ? -count[row] : count[row];
        group.squaredErrors[column] += squaredError?.[row] ?? 0;
      }
    });
  });
  return [...groups.values()];
}
