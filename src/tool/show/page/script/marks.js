/* SPDX-License-Identifier: MIT */
/* global data, text, state, groups, formatAmount, formatTime, Stretches */
/* exported chooseMarks, describeMark, choiceOfMark */

const MARK_COLORS = ["#0e9aa7", "#c2408f", "#b8860b", "#7b57d6", "#1e9e62"];
const WORST_COLOR = "#d64545";

// The timeline's rows of marks for the chosen process or thread: a row for each tracepoint, and one
// for the worst stretches. Those are there even if their events are not among the sampled marks.
function chooseMarks() {
  const isChosen = ({ thread }) => data.basePath || ["pid", "tid"].every((key) =>
    !+state[key] || data.threads[0]?.[thread]?.[key] === +state[key]);
  const rows = data.tracepoints.map((each, i) => ({
    name: text(each.name), color: MARK_COLORS[i % MARK_COLORS.length],
    marks: groups(each.marks, 4).map(([time, thread, fields, end]) =>
      ({ name: text(each.name), time, thread, fields, end })),
  }));
  const ranking = Stretches.ranking();
  if (ranking?.worst.length) {
    rows.push({
      name: "worst stretches", color: WORST_COLOR, hasBars: true,
      marks: ranking.worst.map(({ start, amounts: [duration], thread, fields }) => ({
        name: `A stretch of ${formatAmount(duration, "nanoseconds")}`, time: start, thread, fields,
        end: start + duration, isStretch: true,
      })),
    });
  }
  return rows.map((row) => ({ ...row, marks: row.marks.filter(isChosen) }));
}

function describeMark({ name, time, thread, fields }) {
  return `${name} at ${formatTime(time, 1)}, thread ${data.threads[0]?.[thread]?.name ?? "?"}: ` +
    text(fields);
}

// A mark selects its thread up to that thread's next tracepoint. With a chosen pair, it selects up
// to the next closing event instead, if all of those are marked.
function choiceOfMark({ time, thread, end, isStretch }) {
  const { pid, tid } = data.threads[0][thread];
  const closing = data.tracepoints.find(({ name, count, marks }) =>
    !isStretch && text(name) === state.to && marks.length === 4 * count);
  const next = closing && groups(closing.marks, 4).find(([at, by]) => by === thread && at > time);
  return { begin: time, end: closing ? next?.[0] ?? data.end : end, pid, tid };
}
