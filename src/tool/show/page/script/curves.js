/* SPDX-License-Identifier: MIT */
/* global data, text, state, groups, formatAmount */
/* exported chooseCurves */

const CURVE_COLORS = ["#2f6fdb", "#e8710a", "#1e9e62", "#c2408f", "#7b57d6", "#8a8a2a"];
const RSS_COLOR = "#80868b";

// The page has no series for one thread, for a small heap or for mappings. Their curves are made
// from the slices, and so have a point only for each step of the timeline.
function curvesFromSlices(selection, measure) {
  const { rows } = selection.slices;
  const isChosen = selection.threads.map((thread) =>
    ["pid", "tid"].every((key) => !+state[key] || thread[key] === +state[key]));
  const { ledgers } = selection.holdings(measure, (row) => isChosen[rows.thread[row]]).replay();
  return ledgers.filter(({ peak }) => peak).sort((a, b) => b.peak - a.peak)
    .slice(0, CURVE_COLORS.length).map(({ name, points, process }) => {
      const { end } = selection.threads.find((thread) => thread.process === process);
      return {
        name: name + (+state.tid ? `, allocated by thread ${+state.tid}` : ""), points,
        unit: measure.unit, lastSeen: end < 0 ? data.end : end, hasEnded: end >= 0,
      };
    });
}

// Every process has some megabytes of code and stacks. Beside those a small heap would look flat,
// so such an RSS gets a scale of its own.
const BASELINE_RSS = 16 << 20;

function fitBeside(rss, heaps) {
  const top = (curves) => Math.max(0, ...curves.flatMap(({ points }) => points.map((at) => at[1])));
  const [resident, held] = [top([rss]), top(heaps)];
  return held && resident > 4 * held && resident - held < BASELINE_RSS
    ? { ...rss, scale: "rss", remark: ` (up to ${formatAmount(resident, rss.unit)}, not to scale)` }
    : rss;
}

// The timeline's title and curves for the chosen process or thread. A point of a curve is its
// time, its highest amount and its last amount.
function chooseCurves(selection, chosen) {
  const peaks = data.measures.filter(({ narrowing }) => narrowing === "peak");
  const peak = peaks.find(({ ledger }) => ledger === chosen.ledger) ?? peaks[0];
  const canNarrow = selection.slices && !data.basePath;
  const given = data.series.filter(({ pid }) => !canNarrow || !+state.pid || pid === +state.pid)
    .map((each) => ({ ...each, name: text(each.name), points: groups(each.points, 3) }));
  const own = given.filter(({ ledger }) => ledger && (!canNarrow || ledger === peak?.ledger));
  const needsSlices = canNarrow && peak && (+state.tid || !own.length);
  const held = needsSlices ? curvesFromSlices(selection, peak) : own;
  const resident = given.filter(({ ledger }) => !ledger).slice(0, 1);
  const curves = [...held, ...resident.map((rss) => fitBeside(rss, held))]
    .filter(({ points }) => points.length);
  const isOfHeap = !needsSlices || data.series.some(({ ledger }) => ledger === peak.ledger);
  return {
    title: held.length ? `${isOfHeap ? "Heap" : peak.name} over time` : "Timeline",
    curves: curves.map((each, i) => ({
      scale: each.unit, ...each, color: each.ledger === 0 ? RSS_COLOR : CURVE_COLORS[i],
    })),
  };
}
