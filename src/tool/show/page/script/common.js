/* SPDX-License-Identifier: MIT */
"use strict";
/* global state, IS_INLINED */
/* exported byId, element, fillSelect, groups, formatAmount, formatChange, formatShare, quoteWords,
   describeFigure, errorColumn, describePlace, showTooltip, hideTooltip, matcher, explainMarks */

function byId(id) {
  return document.getElementById(id);
}

// Text from the trace only ever goes into the page as text nodes.
function element(tag, text = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

function fillSelect(id, choices, value) {
  byId(id).replaceChildren(...choices.map(([key, label]) => new Option(label, key)));
  byId(id).selectedIndex = Math.max(0, choices.findIndex(([key]) => String(key) === value));
}

function groups(numbers, size) {
  return Array.from({ length: numbers.length / size }, (_, i) =>
    numbers.slice(i * size, (i + 1) * size));
}

function formatAmount(amount, unit) {
  if (unit === "count") return amount.toLocaleString("en");
  const [step, names] = unit === "bytes"
    ? [1024, ["B", "KiB", "MiB", "GiB", "TiB"]]
    : [1000, ["ns", "µs", "ms", "s"]];
  let index = 0;
  for (; Math.abs(amount) >= step && index < names.length - 1; index++) amount /= step;
  return `${Number(amount.toPrecision(Math.abs(amount) < 1000 ? 3 : 7))} ${names[index]}`;
}

function formatChange(amount, unit) {
  return (amount > 0 ? "+" : "") + formatAmount(amount, unit);
}

function formatShare(part, whole) {
  return `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
}

function errorOf({ squaredError }) {
  return Math.round(Math.sqrt(squaredError));
}

function errorColumn(measure, figureOf) {
  return {
    name: "+/-", value: (row) => errorOf(figureOf(row)),
    format: (error) => (error ? formatAmount(error, measure.unit) : ""),
  };
}

function describeFigure(figure, { unit, noun, counted, quantity }, stacks) {
  const { amount, count } = figure;
  const error = errorOf(figure) ? ` +/- ${formatAmount(errorOf(figure), unit)}` : "";
  const things = noun && counted !== quantity
    ? ` in ${formatAmount(count, "count")} ${noun}${count === 1 ? "" : "s"}` : "";
  const share = formatShare(amount, stacks.total.amount[0]);
  return `${formatAmount(amount, unit)}${error} (${share})${things}`;
}

function describePlace({ file, line, module, flags }) {
  const path = file + (line ? `:${line}` : "");
  const where = [path.split("/").pop(), module].filter(Boolean).join(" in ");
  return { path, where: where + (flags & IS_INLINED ? " (inlined)" : "") };
}

// As a shell takes them.
function quoteWords(words) {
  return words.map((word) =>
    (/^[\w:.,=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

function showTooltip(event, text) {
  const tooltip = byId("tooltip");
  tooltip.textContent = text;
  tooltip.hidden = false;
  tooltip.style.left = "0";
  const left = Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 24);
  const top = Math.min(event.clientY + 16, innerHeight - tooltip.offsetHeight - 4);
  tooltip.style.left = `${Math.max(0, left)}px`;
  tooltip.style.top = `${top}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}

// A test of whether a function or its file holds what is searched for, or null if nothing is.
function matcher() {
  const wanted = state.search.trim().toLowerCase();
  return wanted ? (...texts) => texts.some((text) => text.toLowerCase().includes(wanted)) : null;
}

const MARKS = {
  "[no stack]": "events that were recorded without a stack, as frees are",
  "[startup code]": "what ran before main, or before a thread's function",
  "[cut]": "stacks that are deeper than record's --depth",
  "[incomplete]": "stacks that could not be followed to their end",
  "[unknown stack]": "stacks whose ids this part of the trace does not define",
  "[malformed stack]": "stacks that could not be read",
  "[left out]": "frames for which the page had no room",
};

// Sentences for those of the names that stand for no function.
function explainMarks(names) {
  return [...new Set(names)].filter((name) => Object.hasOwn(MARKS, name))
    .map((name) => `${name} stands for ${MARKS[name]}.`).join(" ");
}
