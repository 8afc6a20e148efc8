/* SPDX-License-Identifier: MIT */
/* global data, text, loadData, state, changeState, followState, byId, formatAmount, Narrowing,
   Stacks, Flame, Sites, Calls, Controls, Timeline, Measures, Stretches */

function showHeader() {
  const program = text(data.program) || text(data.path);
  document.title = `${program} - lttng-callstack`;
  byId("program").textContent = program;
  byId("selection").hidden = !data.selection;
  byId("selection").lastChild.textContent = data.selection;
  byId("subtitle").textContent =
    `${formatAmount(data.duration, "nanoseconds")} in ${text(data.path)}` +
    (data.basePath ? `, compared with ${text(data.basePath)}` : "");
}

function start() {
  const [flame, sites, calls, controls, timeline, measures, stretches] =
    [Flame, Sites, Calls, Controls, Timeline, Measures, Stretches].map((Part) => new Part());
  const kept = {};
  // Runs a step again only if one of the keys of the state that it depends on has changed.
  const keep = (name, keys, make) => {
    const key = JSON.stringify(keys.map((each) => state[each]));
    if (kept[name]?.key !== key) kept[name] = { key, value: make() };
    return kept[name].value;
  };
  const narrowing = ["begin", "end", "pid", "tid", "from", "to"];
  const figures = [...narrowing, "by", "exact"];

  showHeader();
  followState(() => {
    const selections =
      keep("selections", narrowing, () => data.slices.map((_, i) => new Narrowing(i)));
    const measure = Measures.chosen(selections[0]);
    const stacks = keep("stacks", figures, () => {
      measures.show(selections, measure);
      controls.show(selections[0], measure);
      return new Stacks(...selections.map((selection) => selection.amounts(measure)));
    });
    if (byId("search").value !== state.search) byId("search").value = state.search;
    byId("exact").checked = Boolean(state.exact);
    keep("timeline", [...figures, "left", "right"], () => timeline.show(selections[0], measure));
    keep("stretches", [...narrowing, "exact"], () => stretches.show());
    keep("flame", [...figures, "view", "zoom", "search"], () =>
      flame.show(stacks, measure, selections[0]));
    keep("calls", [...figures, "function"], () => calls.show(stacks, measure));
    keep("sites", [...figures, "group", "sort", "search"], () => sites.show(selections, measure));
  });
  byId("search").addEventListener("input", ({ target }) =>
    changeState({ search: target.value }, "search"));
  byId("exact").addEventListener("change", ({ target }) =>
    changeState({ exact: target.checked ? "1" : "" }));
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
