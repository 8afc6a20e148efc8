/* SPDX-License-Identifier: MIT */
/* global data */
/* exported state, changeState, followState */

// All that the user has chosen. It lives in the address, so a link or Back brings a view back.
const DEFAULTS = {
  by: data.measure, begin: "", end: "", pid: "", tid: "", from: "", to: "", search: "",
  view: "down", zoom: "", function: "", group: data.field ? "field" : "site", sort: "",
};
const state = {};
let showState;

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [key, usual] of Object.entries(DEFAULTS)) state[key] = given.get(key) ?? usual;
  showState();
}

// Typing and dragging replace their own last step, so that Back does not go through each.
function changeState(changes, replaces = false) {
  const chosen = Object.entries({ ...state, ...changes })
    .filter(([key, value]) => String(value) !== DEFAULTS[key]);
  const hash = `#${new URLSearchParams(chosen)}`;
  if (hash === (location.hash || "#")) return;
  history[replaces ? "replaceState" : "pushState"](null, "", hash);
  readAddress();
}

function followState(show) {
  showState = show;
  addEventListener("popstate", readAddress);
  readAddress();
}
