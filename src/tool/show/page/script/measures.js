/* SPDX-License-Identifier: MIT */
/* global data, text, state, changeState, byId, element, formatAmount, formatExact, formatMeasure,
   ERROR_PARTS, Narrowing */
/* exported Measures */

// The buttons that show each measure's total and choose a measure, and the chosen one's warnings.
class Measures {
  constructor() {
    for (const measure of data.measures) {
      const button = byId("measures").appendChild(element("button"));
      button.name = measure.name;
      button.addEventListener("click", () => changeState({ by: measure.name, sort: "" }));
    }
  }

  // A page that was made by duration opens with the measure that report would choose.
  static chosen(selection) {
    const hasAmounts = ({ quantity }) => selection.whole.quantities[quantity];
    return data.measures.find(({ name }) => name === state.by) ??
      data.measures.filter((measure) => measure.rank && hasAmounts(measure))
        .sort((a, b) => a.rank - b.rank)[0] ?? data.measures[0];
  }

  // The error of a total also allows for stacks that got no sample. For a count, that allowance
  // is in inverse proportion to the mean size of a block, as in estimates.c.
  static errorOfTotal(measure, selection) {
    const [bytes, allocations] = ["bytes", "allocations"].map((wanted) =>
      data.measures.find(({ name }) => name === wanted));
    const sum = (column) => column?.reduce((total, each) => total + each, 0) ?? 0;
    const meanSize = (columnOf) => sum(columnOf(bytes)) / (sum(columnOf(allocations)) || 1) + 1;
    let unseen = measure.unseenError / ERROR_PARTS;
    if (measure.unit === "count" && bytes && allocations) {
      unseen *= meanSize(({ quantity }) => selection.whole.quantities[quantity]) /
        meanSize((each) => selection.amounts(each)?.amount);
    }
    return Math.ceil(Math.sqrt(unseen ** 2 + sum(selection.amounts(measure).squaredError)));
  }

  fillButton(button, measure, selections) {
    const [now, before] = selections.map((selection) => selection.amounts(measure));
    const figure = element("b", now
      ? (now.isExact ? "" : "≥ ") + formatAmount(now.total, measure.unit) : "unknown");
    const add = (line) => button.appendChild(element("span", line));
    button.replaceChildren(element("span", measure.name + (measure.isSure ? "" : ", not sure")),
      figure);
    button.title = `${measure.title}: ${now ? formatExact(now.total, measure.unit) : "unknown"}`;
    if (!now) return;
    if (now.isExact) figure.dataset.value = now.total;
    if (measure.isRate) add("an hour");
    if (measure.unseenError !== undefined) {
      const error = Measures.errorOfTotal(measure, selections[0]);
      if (error) add(`+/- ${formatAmount(error, measure.unit)}`).dataset.error = error;
    }
    if (before) {
      add(`${formatMeasure(now.total - before.total, measure, true)} from ` +
        formatMeasure(before.total, measure));
    }
  }

  warnings(measure, amounts) {
    const warnings = measure.warnings.map(text);
    if (!amounts) {
      warnings.push(Narrowing.whyUnknown(measure));
    } else if (!amounts.isExact) {
      warnings.push("The page has the size only at the timeline's steps, and this is the " +
        "highest of those. report gives the exact peak, with the options above.");
    } else if (amounts.isShare) {
      warnings.push("This is the chosen part's share of the whole, at the same moment. With the " +
        "options above, report may choose another moment.");
    } else if (amounts.possible) {
      warnings.push(`Up to ${formatMeasure(amounts.possible, measure)} more may belong to this ` +
        "time. Only the kernel has counted that sleep, and it does not say exactly when.");
    }
    if (!data.slices[0]) {
      warnings.push("The trace has too many stacks or threads to be narrowed here. " +
        "Make the page again with --pid, --focus, or --begin and --end.");
    }
    return warnings;
  }

  show(selections, chosen) {
    data.measures.forEach((measure, i) => {
      const button = byId("measures").children[i];
      button.setAttribute("aria-pressed", measure === chosen);
      this.fillButton(button, measure, selections);
    });
    byId("warnings").replaceChildren(...this.warnings(chosen, selections[0].amounts(chosen))
      .map((warning) => element("li", warning)));
  }
}
