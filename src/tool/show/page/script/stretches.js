/* SPDX-License-Identifier: MIT */
/* global data, text, state, byId, element, groups, formatAmount, formatChange,
   formatTime, quoteWords, Table */
/* exported Stretches */

const FIRST_STRETCHES = 8;
const SPREAD_NAMES = ["median", "99%", "maximum"];

// What --each shows: how the stretches' figures are spread, a row for each kind, and the worst.
class Stretches {
  constructor() {
    this.tables = Object.fromEntries(["spreads", "kinds", "worst"].map((name) =>
      [name, new Table(byId(name), FIRST_STRETCHES)]));
  }

  // The ranking of the page's own stretches, or else of the chosen pair, if the page has one.
  static ranking() {
    return data.rankings.find(({ from, to }) =>
      data.isOfStretches || (text(from) === state.from && text(to) === state.to));
  }

  // The change of the state that narrows the page to one stretch.
  static choiceOf({ start, amounts: [duration], thread }) {
    const { pid, tid } = data.threads[0]?.[thread] ?? {};
    return data.slices[0] && !data.basePath
      ? { begin: start, end: start + duration, pid, tid } : null;
  }

  // In a comparison, a figure is its change.
  static spreadColumn(name, valueOf, unit) {
    return {
      name, value: (row) => valueOf(row.after, row) - (row.before ? valueOf(row.before, row) : 0),
      unit: (row) => unit ?? row.unit,
      format: (amount, row) =>
        (data.basePath ? formatChange : formatAmount)(amount, unit ?? row.unit),
    };
  }

  showSpreads({ columns, whole }) {
    this.tables.spreads.show([
      { name: "measure", value: (row) => row.name, order: (row) => row.column },
      ...SPREAD_NAMES.map((name, i) =>
        Stretches.spreadColumn(name, ({ spreads }, row) => spreads[row.column][i])),
    ], columns.map((each, column) => ({ ...each, ...whole, column })), "measure");
  }

  showKinds({ columns, kinds, kindCount, worst }, rankedBy) {
    byId("kinds").hidden = !kinds.length;
    if (!kinds.length) return;
    byId("kinds").querySelector("h3").textContent = `By ${text(data.field)}` +
      (kindCount > kinds.length ? `, the worst ${kinds.length} of ${kindCount}` : "");
    const rows = kinds.map((row) => {
      const stretch = worst.find(({ kind }) => kind === row.kind);
      return { ...row, choice: stretch && Stretches.choiceOf(stretch) };
    });
    this.tables.kinds.show([
      { name: text(data.field), value: (row) => text(row.kind) },
      Stretches.spreadColumn("runs", ({ count }) => count, "count"),
      // The 99th percentile is shown for two measures only, to keep a row short.
      ...columns.flatMap(({ name, unit }, column) => SPREAD_NAMES
        .map((figure, i) =>
          Stretches.spreadColumn(`${name} ${figure}`, ({ spreads }) => spreads[column][i], unit))
        .filter((_, i) => i !== 1 || !column || name === rankedBy)),
    ], rows, `-${rankedBy} maximum`);
  }

  // A single slow stretch among a million must still show, so the bars have a logarithmic scale.
  showDurations({ bins }) {
    const pairs = groups(bins, 2);
    const most = Math.max(...pairs.map(([, count]) => count));
    byId("durations").replaceChildren(...pairs.map(([limit, count]) => {
      const line = element("div");
      const bar = element("i");
      Object.assign(line.dataset, { limit, count });
      bar.style.width = `${100 * Math.log1p(count) / Math.log1p(most)}%`;
      line.append(element("span", `up to ${formatAmount(limit, "nanoseconds")}`),
        element("span", formatAmount(count, "count")), element("span"));
      line.lastChild.append(bar);
      return line;
    }));
  }

  showWorst({ columns, kinds, worst }) {
    const rows = worst.map((stretch) => {
      const choice = Stretches.choiceOf(stretch);
      const isChosen = choice && Object.entries(choice).every(([key, value]) =>
        state[key] === String(value));
      return { ...stretch, choice, isChosen };
    });
    this.tables.worst.show([
      { name: "start", value: (row) => row.start, format: (time) => formatTime(time, 1000) },
      ...columns.map(({ name, unit }, column) => ({
        name, value: (row) => row.amounts[column], unit: () => unit,
        format: (amount, row) =>
          formatAmount(amount, unit) + (column || row.hasEnded ? "" : ", not ended"),
      })),
      ...(kinds.length ? [{ name: text(data.field), value: (row) => text(row.kind) }] : []),
      { name: "thread", value: (row) => data.threads[0]?.[row.thread]?.name ?? "" },
      { name: "fields", value: (row) => text(row.fields) },
    ], rows, this.worstSort);
  }

  static note(ranking) {
    const between = quoteWords(["--between", state.from, state.to]);
    if (!ranking) {
      return "The page has no ranking of these stretches. Make it again with " +
        `${data.isOfStretches ? "--by duration" : between} for one.`;
    }
    return [
      data.basePath ? "The tables of figures show changes, and the rest is of the later trace."
        : "Choose a stretch to see its stacks. Narrowing the page does not change the ranking.",
      data.isOfStretches ? ""
        : `A page made with ${between} also ranks them by other measures. With --ros2, or with ` +
          "--group-by field:NAME added, it has a row for each callback or value.",
    ].join(" ");
  }

  show() {
    const ranking = Stretches.ranking();
    const count = ranking?.whole.after.count;
    byId("stretches").hidden = !data.isOfStretches && !(state.from && state.to);
    if (byId("stretches").hidden) return;
    byId("stretches-title").textContent = ranking
      ? `${formatAmount(count, "count")} stretch${count === 1 ? "" : "es"} ` +
        `from ${text(ranking.from)} to ${text(ranking.to)}` : "Stretches";
    byId("stretches-note").textContent = Stretches.note(ranking);
    byId("stretches-body").hidden = !count && !ranking?.whole.before?.count;
    if (byId("stretches-body").hidden) return;
    const rankedBy = ranking.columns.find(({ name }) => name === data.measure)?.name ?? "duration";
    // Going from one stretch to the next must not undo the order that the user has chosen.
    this.worstSort = ranking === this.ranking ? this.tables.worst.sort : `-${rankedBy}`;
    if (ranking !== this.ranking || state.exact !== this.exact) {
      this.showSpreads(ranking);
      this.showKinds(ranking, rankedBy);
      this.showDurations(ranking);
    }
    const limit = ranking === this.ranking ? this.tables.worst.limit : FIRST_STRETCHES;
    const buttons = () => [...byId("worst").querySelectorAll("td button")];
    const focused = buttons().indexOf(document.activeElement);
    this.showWorst(ranking);
    this.tables.worst.draw(limit);
    buttons()[focused]?.focus();
    Object.assign(this, { ranking, exact: state.exact });
  }
}
