/* SPDX-License-Identifier: MIT */
/* global data, text, state, changeState, byId, fillSelect, formatAmount, formatChange, matcher,
   errorColumn, explainMarks, Table, GROUPINGS, sumGroups */
/* exported Sites */

const FIRST_SITES = 25;

// The table of every measure, by call site or by another grouping.
class Sites {
  constructor() {
    this.table = new Table(byId("sites-section"), FIRST_SITES, (sort) => changeState({ sort }));
    byId("group").addEventListener("change", ({ target }) =>
      changeState({ group: target.value, sort: "" }));
  }

  static suits(name, measure, selections) {
    const { needsSlices, isHistogram } = GROUPINGS[name];
    return (name === "site" || measure.groupings.includes(name)) &&
      selections.every((selection) => (!isHistogram || selection.slices?.hasHistograms) &&
        selection.amounts(measure, needsSlices)?.isExact !== undefined);
  }

  columns(name, measures, chosen, selections) {
    const spell = data.basePath ? formatChange : formatAmount;
    const columns = [{
      name: { site: "function", field: text(data.field) }[name] ?? name,
      value: (group) => group.name,
      order: GROUPINGS[name].isHistogram ? (group) => group.order : null,
    }];
    if (["site", "function", "file"].includes(name) && !data.basePath) {
      columns.push({ name: "location", value: (group) => group.where ?? "" });
    }
    measures.forEach((measure, i) => {
      const isExact = selections[0].amounts(measure).isExact;
      columns.push({
        name: measure.name, value: (group) => group.amounts[i],
        format: (amount) => (amount ? (isExact ? "" : "~") + spell(amount, measure.unit) : ""),
      });
      if (measure === chosen && selections.some((each) => each.amounts(measure).squaredError)) {
        columns.push(errorColumn(measure, (group) => ({ squaredError: group.squaredErrors[i] })));
      }
      if (measure === chosen && measure.noun === "block") {
        columns.push({
          name: "blocks", value: (group) => group.counts[i],
          format: (count) => (count ? spell(count, "count") : ""),
        });
      }
    });
    return columns;
  }

  show(selections, chosen) {
    const names = Object.keys(GROUPINGS).filter((name) => name === "site" || (
      chosen.groupings.includes(name) && selections.every(({ slices }) =>
        !GROUPINGS[name].needsSlices ||
        (slices && chosen.narrowing && (slices.hasHistograms || !GROUPINGS[name].isHistogram)))));
    const name = names.includes(state.group) ? state.group : "site";
    const measures = data.measures.filter((measure) => Sites.suits(name, measure, selections));
    const matches = GROUPINGS[name].needsSlices || name === "event" ? null : matcher();
    const groups = sumGroups(name, selections, measures)
      .filter((group) => !matches || matches(group.name, group.file ?? ""));
    for (const group of groups) {
      if (group.function !== undefined) group.choice = { function: group.function };
    }
    const titles = { site: "call site", field: `field ${text(data.field)}` };
    fillSelect("group", names.map((each) => [each, titles[each] ?? each]), name);
    this.table.show(this.columns(name, measures, chosen, selections), groups,
      state.sort || (GROUPINGS[name].isHistogram ? name : `-${chosen.name}`));
    byId("sites-note").textContent = [
      matches ? "Only those that match the search." : "",
      "A call site is a stack's innermost frame outside the standard libraries.",
      explainMarks(groups.map((group) => group.name)),
    ].join(" ");
  }
}
