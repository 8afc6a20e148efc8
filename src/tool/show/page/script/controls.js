/* SPDX-License-Identifier: MIT */
/* global data, text, state, changeState, byId, fillSelect, formatAmount, quoteWords */
/* exported Controls */

const MOST_CHOICES = 500;

// The fields that narrow the page to a time, a process, a thread or stretches between tracepoints.
class Controls {
  constructor() {
    const slices = data.slices[0];
    this.edges = slices?.edges ?? [];
    byId("narrowing").hidden = !slices || Boolean(data.basePath);
    byId("between").hidden = !slices?.hasPhases;
    for (const key of ["begin", "end"]) {
      let isDragging = false;
      byId(key).max = this.edges.length - 1;
      byId(key).addEventListener("input", ({ target }) => {
        changeState({ [key]: this.edges[target.value] }, isDragging);
        isDragging = true;
      });
      byId(key).addEventListener("change", () => { isDragging = false; });
    }
    byId("pid").addEventListener("change", ({ target }) =>
      changeState({ pid: target.value, tid: "" }));
    byId("tid").addEventListener("change", ({ target }) => changeState({ tid: target.value }));
    for (const [key, other] of [["from", "to"], ["to", "from"]]) {
      byId(key).addEventListener("change", ({ target: { value } }) =>
        changeState({ [key]: value, [other]: value && (state[other] || value) }));
    }
    byId("widen").addEventListener("click", () =>
      changeState({ begin: "", end: "", pid: "", tid: "", from: "", to: "" }));
  }

  // A pid that has called exec goes by its last name. The table has those that are not listed.
  fillIds(key, name, threads) {
    const names =
      new Map(threads.filter((each) => each[key]).map((each) => [each[key], each[name]]));
    const choices = [...names].filter(([id], i) => i < MOST_CHOICES || id === +state[key]);
    fillSelect(key, [["", "all"], ...choices], state[key]);
  }

  show(selection, measure) {
    byId("narrowed").hidden = !selection.isNarrowed;
    byId("widen").disabled = !selection.isNarrowed;
    byId("narrowed").querySelector("code").textContent =
      quoteWords(["--by", measure.name, ...selection.options]);
    if (byId("narrowing").hidden) return;
    for (const [key, edge] of [["begin", selection.first], ["end", selection.last]]) {
      byId(key).value = edge;
      byId(key).ariaValueText = formatAmount(this.edges[edge], "nanoseconds");
      byId(key).nextElementSibling.textContent = byId(key).ariaValueText;
    }
    this.fillIds("pid", "processName", data.threads[0]);
    this.fillIds("tid", "name",
      data.threads[0].filter(({ pid }) => !state.pid || pid === +state.pid));
    const names = data.tracepoints.map(({ name }) => [text(name), text(name)]);
    for (const key of ["from", "to"]) fillSelect(key, [["", "any time"], ...names], state[key]);
  }
}
