/* SPDX-License-Identifier: MIT */
"use strict";
/* global data, state, IS_INLINED */
/* exported byId, element, fillSelect, groups, formatAmount, formatExact, formatChange,
   formatMeasure, formatShare, formatTime, parseTime, quoteWords, describeFigure, amountColumn,
   figureColumns, describePlace, showTooltip, hideTooltip, matcher, explainMarks */

const TIME_UNITS = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, m: 60e9, min: 60e9, h: 3600e9 };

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

// Cuts a flat list into lists of this size.
function groups(numbers, size) {
  return Array.from({ length: numbers.length / size }, (_, i) =>
    numbers.slice(i * size, (i + 1) * size));
}

function formatExact(amount, unit) {
  return amount.toLocaleString("en") + ({ bytes: " B", nanoseconds: " ns" }[unit] ?? "");
}

function formatAmount(amount, unit) {
  if (unit === "count" || state.exact) return formatExact(amount, unit);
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

function formatMeasure(amount, { unit, isRate }, isChange = false) {
  return (isChange ? formatChange : formatAmount)(amount, unit) + (isRate ? " an hour" : "");
}

// An instant, with enough digits to tell it from one that is so many nanoseconds away.
function formatTime(time, precision) {
  const unit = ["s", "ms", "µs"].find((name) => time >= TIME_UNITS[name]) ?? "ns";
  const decimals = Math.ceil(Math.log10(TIME_UNITS[unit] / Math.max(1, precision)));
  return `${Number((time / TIME_UNITS[unit]).toFixed(Math.max(0, decimals)))} ${unit}`;
}

// Reads a time as --begin does, with seconds as the default unit. Returns NaN for anything else.
function parseTime(typed) {
  const [, number, unit] = /^\s*(\d+\.?\d*|\.\d+)\s*([a-zµ]*)\s*$/.exec(typed) ?? [];
  return Math.round(number * TIME_UNITS[unit || "s"]);
}

function formatShare(part, whole) {
  return `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
}

function errorOf({ squaredError }) {
  return Math.round(Math.sqrt(Math.max(0, squaredError)));
}

// A table's column for a measure. In a comparison it has the change, and sorts by its size.
function amountColumn(measure, figureOf, isExact = true) {
  const value = (row) => figureOf(row).amount - figureOf(row).base;
  return {
    name: measure.name, value, order: (row) => Math.abs(value(row)), unit: () => measure.unit,
    format: (amount) =>
      (amount ? (isExact ? "" : "~") + formatMeasure(amount, measure, data.basePath) : ""),
  };
}

// The columns of the chosen measure: its amount, and whichever of the others apply to the rows.
function figureColumns(measure, figureOf, rows, isExact = true) {
  const column = (name, valueOf, format = (amount) => formatMeasure(amount, measure)) =>
    ({ name, value: (row) => valueOf(figureOf(row)), unit: () => measure.unit, format });
  const columns = [amountColumn(measure, figureOf, isExact)];
  if (data.basePath) {
    columns.push(column("before", ({ base }) => base), column("after", ({ amount }) => amount));
  }
  if (rows.some((row) => figureOf(row).squaredError)) {
    columns.push(column("+/-", errorOf, (error) => (error ? formatMeasure(error, measure) : "")));
  }
  const name = `${measure.noun}s`;
  if (measure.noun && !data.measures.some(({ quantity }) => quantity === measure.counted)) {
    columns.push({
      name, value: (row) => figureOf(row).count,
      format: (count) =>
        (count ? (data.basePath ? formatChange : formatAmount)(count, "count") : ""),
    });
  }
  return columns;
}

function describeFigure(figure, measure, stacks) {
  const { amount, base, count } = figure;
  const { noun, counted, quantity } = measure;
  if (data.basePath) {
    return `${formatMeasure(base, measure)} before, ${formatMeasure(amount, measure)} after ` +
      `(${formatMeasure(amount - base, measure, true)})`;
  }
  const error = errorOf(figure) ? ` +/- ${formatAmount(errorOf(figure), measure.unit)}` : "";
  const things = noun && counted !== quantity
    ? ` in ${formatAmount(count, "count")} ${noun}${count === 1 ? "" : "s"}` : "";
  const share = formatShare(amount, stacks.total.amount[0]);
  return `${formatMeasure(amount, measure)}${error} (${share})${things}`;
}

function describePlace({ file, line, module, flags }) {
  const path = file + (line ? `:${line}` : "");
  const where = [path.split("/").pop(), module].filter(Boolean).join(" in ");
  return { path, where: where + (flags & IS_INLINED ? " (inlined)" : "") };
}

// Joins the words into a command line that can be pasted into a shell.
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

// Returns a test of whether a frame's function or file matches the search, or null without one.
function matcher() {
  const wanted = state.search.trim().toLowerCase();
  return wanted ? (frame) => [frame.name, frame.fullName, frame.file]
    .some((text) => text.toLowerCase().includes(wanted)) : null;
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

// Explains each of the names that is a placeholder instead of a function.
function explainMarks(names) {
  return [...new Set(names)].filter((name) => Object.hasOwn(MARKS, name))
    .map((name) => `${name} stands for ${MARKS[name]}.`).join(" ");
}
