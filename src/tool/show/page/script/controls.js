/* SPDX-License-Identifier: MIT */
/* global data, text, state, changeState, byId, fillSelect, formatTime, parseTime, quoteWords */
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
      byId(key).max = this.edges.length - 1;
      byId(key).addEventListener("input", ({ target }) =>
        changeState({ [key]: this.edges[target.value] }, key));
      byId(`typed-${key}`).addEventListener("change", ({ target }) => this.takeTime(key, target));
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

  takeTime(key, input) {
    const time = input.value.trim() ? parseTime(input.value) : "";
    const [begin, end] = key === "begin" ? [time, state.end] : [state.begin, time];
    let problem = "";
    if (Number.isNaN(time)) problem = "Type a time into the trace, such as 1.5 or 200ms.";
    else if (begin !== "" && end !== "" && +begin > +end) problem = "From is later than To.";
    else if (key === "begin" && time > data.end) problem = "The timeline ends before that time.";
    byId("time-problem").textContent = problem;
    if (!problem) changeState({ [key]: time });
  }

  // A pid that has called exec is listed under its last name. If there are too many to list, the
  // others can be chosen in the table by process or by thread.
  fillIds(key, name, threads) {
    const names =
      new Map(threads.filter((each) => each[key]).map((each) => [each[key], each[name]]));
    const choices = [...names].filter(([id], i) => i < MOST_CHOICES || id === +state[key]);
    fillSelect(key, [["", "all"], ...choices], state[key]);
  }

  show(selection, measure) {
    byId("narrowed").hidden = byId("widen").disabled = !selection.isNarrowed;
    byId("narrowed").querySelector("code").textContent =
      quoteWords(["--by", measure.name, ...selection.options]);
    if (byId("narrowing").hidden) return;
    for (const [key, edge] of [["begin", selection.first], ["end", selection.last]]) {
      byId(key).value = edge;
      byId(key).ariaValueText = byId(`typed-${key}`).value = formatTime(this.edges[edge], 1);
    }
    byId("time-problem").textContent = "";
    byId("widened").hidden = ![[state.begin, selection.first], [state.end, selection.last]]
      .some(([asked, edge]) => asked && +asked > data.begin && +asked < data.end &&
        +asked !== this.edges[edge]);
    this.fillIds("pid", "processName", data.threads[0]);
    this.fillIds("tid", "name",
      data.threads[0].filter(({ pid }) => !state.pid || pid === +state.pid));
    const names = data.tracepoints.map(({ name }) => [text(name), text(name)]);
    for (const key of ["from", "to"]) fillSelect(key, [["", "any time"], ...names], state[key]);
  }
}
