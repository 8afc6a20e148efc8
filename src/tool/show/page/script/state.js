/* SPDX-License-Identifier: MIT */
/* global data */
/* exported state, changeState, endGesture, followState */

// Everything that the user has chosen. It is kept in the URL, so a link or Back restores a view.
const DEFAULTS = {
  by: data.measure, begin: "", end: "", pid: "", tid: "", from: "", to: "", search: "",
  view: "down", zoom: "", function: "", group: data.field ? "field" : "site", sort: "",
  left: "", right: "", exact: "",
};
const state = {};
let showState;
let latestGesture = null;
let retry;

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [key, usual] of Object.entries(DEFAULTS)) state[key] = given.get(key) ?? usual;
  endGesture();
  showState();
}

function addressOfState() {
  const chosen = Object.entries(state).filter(([key, value]) => value !== DEFAULTS[key]);
  return `#${new URLSearchParams(chosen)}`;
}

// Browsers refuse more than about 200 changes of the URL in 10 seconds, which a long drag exceeds.
function writeAddress(method) {
  const address = addressOfState();
  clearTimeout(retry);
  try {
    history[method](null, "", address);
  } catch (error) {
    if (error.name !== "SecurityError") throw error;
  }
  if ((location.hash || "#") !== address) retry = setTimeout(() => writeAddress(method), 1000);
}

// Each change is a step for Back. A gesture, such as typing or moving a slider, makes many changes
// in a row, and those are one step together.
function changeState(changes, gesture = null) {
  const before = addressOfState();
  for (const [key, value] of Object.entries(changes)) state[key] = String(value);
  if (addressOfState() === before) return;
  writeAddress(gesture && gesture === latestGesture ? "replaceState" : "pushState");
  latestGesture = gesture;
  showState();
}

function endGesture() {
  latestGesture = null;
}

function followState(show) {
  showState = show;
  addEventListener("popstate", readAddress);
  addEventListener("pointerdown", endGesture, true);
  addEventListener("focusout", endGesture);
  readAddress();
}
