/* SPDX-License-Identifier: MIT */
/* global data, text, state, changeState, tree, allFrames, IS_LEFT_OUT, byId, fillSelect, matcher,
   amountColumn, figureColumns, describePlace, explainMarks, Table, Narrowing, GROUPINGS,
   sumGroups */
/* exported Sites */

const FIRST_SITES = 25;

// The table of every measure, by call site or by another grouping.
class Sites {
  constructor() {
    this.table = new Table(byId("sites-section"), FIRST_SITES, (sort) => changeState({ sort }));
    byId("group").addEventListener("change", ({ target }) =>
      changeState({ group: target.value, sort: "" }));
  }

  static canGroup(name, measure, selections) {
    const { needsSlices, isHistogram } = GROUPINGS[name];
    return (name === "site" || measure.groupings.includes(name)) && selections.every(({ slices }) =>
      !needsSlices || (slices && (slices.hasHistograms || !isHistogram)));
  }

  // For each node of the tree, whether the search matches any frame of its stack; or null.
  static matchingNodes() {
    const matches = matcher();
    if (!matches) return null;
    const ofFrames = allFrames.map(matches);
    const found = new Uint8Array(tree.count);
    for (let at = 1; at < tree.count; at++) {
      found[at] = found[tree.caller[at]] || ofFrames[tree.frame[at]];
    }
    return found;
  }

  // The calls that waited or the custom heaps, and who held the locks. The largest come first.
  static detailColumns(chosen, groups) {
    const holder = (frame) =>
      `${allFrames[frame].name} ${describePlace(allFrames[frame]).where}`.trim();
    return [[chosen.labelTitle, "labels", text], ["held by", "holders", holder]]
      .filter(([, key]) => groups.some((group) => group[key].size))
      .map(([name, key, spell]) => ({
        name,
        value: (group) => [...new Set([...group[key]].sort((a, b) => b[1] - a[1])
          .map(([number]) => spell(number)))].join(", "),
      }));
  }

  // The chosen measure comes before the others, so that a narrow window shows it.
  columns(name, measures, chosen, selections, groups) {
    const isOfCode = ["site", "function", "file"].includes(name);
    const isExact = (measure) => selections[0].amounts(measure).isExact;
    const place = measures.indexOf(chosen);
    return [
      {
        name: { site: "function", field: text(data.field) }[name] ?? name,
        value: (group) => group.name, title: (group) => group.fullName,
        order: GROUPINGS[name].isHistogram ? (group) => group.order : null,
      },
      isOfCode && !data.basePath ? {
        name: "location", value: (group) => group.where ?? "", title: (group) => group.path,
        isMinor: true,
      } : [],
      place < 0 ? []
        : figureColumns(chosen, (group) => group.figures[place], groups, isExact(chosen)),
      isOfCode ? Sites.detailColumns(chosen, groups) : [],
      measures
        .map((measure, i) => amountColumn(measure, (group) => group.figures[i], isExact(measure)))
        .filter((_, i) => i !== place),
    ].flat();
  }

  show(selections, chosen) {
    const names = Object.keys(GROUPINGS).filter((name) => Sites.canGroup(name, chosen, selections));
    const name = names.includes(state.group) ? state.group : "site";
    const measures = data.measures.filter((measure) => Sites.canGroup(name, measure, selections) &&
      selections.every((selection) => selection.amounts(measure, GROUPINGS[name].needsSlices)));
    const matching = Sites.matchingNodes();
    const groups = sumGroups(name, selections, measures, chosen, matching);
    for (const group of groups) {
      if (group.function !== undefined) group.choice = { function: group.function };
    }
    const titles = { site: "call site", field: `field ${text(data.field)}` };
    const isShortened = tree.frame.some((frame) => allFrames[frame]?.flags & IS_LEFT_OUT);
    fillSelect("group", names.map((each) => [each, titles[each] ?? each]), name);
    this.table.show(this.columns(name, measures, chosen, selections, groups), groups,
      state.sort || (GROUPINGS[name].isHistogram ? name : `-${chosen.name}`));
    byId("sites-note").textContent = [
      measures.includes(chosen) ? "" : Narrowing.whyUnknown(chosen),
      matching ? "Only the stacks that hold a match of the search are counted." : "",
      matching && isShortened ? "The search cannot see the frames that were left out." : "",
      data.slices[0]?.hasHistograms === false && chosen.groupings.includes("size")
        ? "The page had no room for sizes and lifetimes, which report --group-by gives." : "",
      "A call site is a stack's innermost frame outside the standard libraries.",
      explainMarks(groups.map((group) => group.name)),
    ].join(" ");
  }
}
