/* SPDX-License-Identifier: MIT */
/* global data, text, loadData, state, changeState, followState, byId, element, formatAmount,
   formatChange, Narrowing, Stacks, Flame, Sites, Calls, Controls, Timeline */

function showHeader() {
  const program = text(data.program) || text(data.path);
  document.title = `${program} - lttng-callstack`;
  byId("program").textContent = program;
  byId("selection").hidden = !data.selection;
  byId("selection").lastChild.textContent = data.selection;
  byId("subtitle").textContent =
    `${formatAmount(data.duration, "nanoseconds")} in ${text(data.path)}` +
    (data.basePath ? `, compared with ${text(data.basePath)}` : "");
  for (const measure of data.measures) {
    const button = byId("measures").appendChild(element("button"));
    Object.assign(button, { name: measure.name, title: measure.title });
    button.addEventListener("click", () => changeState({ by: measure.name, sort: "" }));
  }
}

function showMeasures(selections, chosen) {
  data.measures.forEach((measure, i) => {
    const button = byId("measures").children[i];
    const [now, before] = selections.map((selection) => selection.amounts(measure));
    const figure = element("b", now
      ? (now.isExact ? "" : "≥ ") + formatAmount(now.total, measure.unit) : "?");
    if (now?.isExact) figure.dataset.value = now.total;
    button.setAttribute("aria-pressed", measure === chosen);
    button.replaceChildren(element("span", measure.name + (measure.isSure ? "" : ", not sure")),
      figure);
    if (measure.error && !selections[0].isNarrowed) {
      button.append(element("span", `+/- ${formatAmount(measure.error, measure.unit)}`));
    }
    if (before) button.append(element("span",
      formatChange(now.total - before.total, measure.unit)));
  });
}

function showWarnings(measure, amounts) {
  const warnings = measure.warnings.map(text);
  if (!amounts) {
    warnings.push("The page cannot narrow this measure. report can, with the options above.");
  } else if (!amounts.isExact) {
    warnings.push("The page has the heap's size only at the timeline's steps, and this is the " +
      "highest of those. report gives the exact peak, with the options above.");
  }
  if (measure.error && amounts && !amounts.squaredError) {
    warnings.push("Only report gives the errors of these estimates, with the options above.");
  }
  if (!data.slices[0]) {
    warnings.push("The trace has too many stacks or threads to be narrowed here. " +
      "Make the page again with --pid, --focus, or --begin and --end.");
  }
  byId("warnings").replaceChildren(...warnings.map((warning) => element("li", warning)));
}

function start() {
  const [flame, sites, calls, controls, timeline] =
    [Flame, Sites, Calls, Controls, Timeline].map((Part) => new Part());
  const kept = {};
  // Most changes leave most of the work as it was.
  const keep = (name, keys, make) => {
    const key = JSON.stringify(keys.map((each) => state[each]));
    if (kept[name]?.key !== key) kept[name] = { key, value: make() };
    return kept[name].value;
  };
  const narrowing = ["begin", "end", "pid", "tid", "from", "to"];

  showHeader();
  followState(() => {
    const measure = data.measures.find(({ name }) => name === state.by) ?? data.measures[0];
    const selections =
      keep("selections", narrowing, () => data.slices.map((_, i) => new Narrowing(i)));
    const stacks = keep("stacks", [...narrowing, "by"], () => {
      const sides = selections.map((selection) => selection.amounts(measure));
      showMeasures(selections, measure);
      showWarnings(measure, sides[0]);
      controls.show(selections[0], measure);
      timeline.show(selections[0]);
      return new Stacks(...sides);
    });
    if (byId("search").value !== state.search) byId("search").value = state.search;
    keep("flame", [...narrowing, "by", "view", "zoom", "search"], () =>
      flame.show(stacks, measure));
    keep("calls", [...narrowing, "by", "function"], () => calls.show(stacks, measure));
    keep("sites", [...narrowing, "by", "group", "sort", "search"], () =>
      sites.show(selections, measure));
  });
  byId("search").addEventListener("input", ({ target }) =>
    changeState({ search: target.value }, Boolean(state.search)));
  addEventListener("resize", () => {
    flame.draw();
    timeline.draw();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") changeState({ zoom: "", function: "" });
  });
  document.body.ariaBusy = "false";
}

loadData().then(start);
