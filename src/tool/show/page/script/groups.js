/* SPDX-License-Identifier: MIT */
/* global data, text, tree, allFrames, functions, IS_NAMED, IS_MARK, describePlace, Figure */
/* exported GROUPINGS, sumGroups */

const siteOf = (rows, row) => tree.frame[tree.site[rows.node[row]]];

// A grouping has two functions: numberOf gives a row's number, and describe gives that number's
// name and location. Rows whose numbers have the same description form one group.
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
    name: frame.name, fullName: frame.fullName, function: frame.function,
    ...(data.basePath ? {} : describePlace(frame)),
  })),
  function: byCallSite((frame) => ({
    name: frame.name, fullName: frame.fullName, function: frame.function,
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

// Returns the groups. Each has a figure for each measure, whose base is the amount in the trace
// compared with. For the chosen measure it also has the amounts by label and by lock holder. If
// isTaken is given, only the rows at those nodes of the tree count.
function sumGroups(name, selections, measures, chosen, isTaken) {
  const grouping = GROUPINGS[name];
  const groups = new Map();
  const addTo = (map, key, amount) => key && map.set(key, (map.get(key) ?? 0) + Math.abs(amount));
  selections.forEach((selection, side) => {
    const ofNumbers = [];
    const groupOf = (number) => {
      const group = grouping.describe(number, selection);
      const key = JSON.stringify([group.fullName ?? group.name, group.path, group.where,
        group.identity]);
      if (!groups.has(key)) {
        const figures = measures.map(() => new Figure());
        groups.set(key, { ...group, figures, labels: new Map(), holders: new Map() });
      }
      return groups.get(key);
    };
    measures.forEach((measure, column) => {
      const needsSlices = grouping.needsSlices || Boolean(measure.hasHolders && selection.slices);
      const { rows, amount, count, squaredError } =
        selection.amounts(measure, needsSlices, name === "process");
      for (let row = 0; row < amount.length; row++) {
        if ((!amount[row] && !count[row]) || (isTaken && !isTaken[rows.node[row]])) continue;
        const number = grouping.numberOf(rows, row);
        const group = ofNumbers[number] ?? (ofNumbers[number] = groupOf(number));
        const figure = group.figures[column];
        figure[side ? "base" : "amount"] += amount[row];
        figure.count += side ? -count[row] : count[row];
        figure.squaredError += squaredError?.[row] ?? 0;
        if (measure !== chosen) continue;
        addTo(group.labels, rows[measure.labelKey][row], amount[row]);
        addTo(group.holders, rows.holder[row] && tree.frame[tree.site[rows.holder[row]]],
          amount[row]);
      }
    });
  });
  return [...groups.values()];
}
