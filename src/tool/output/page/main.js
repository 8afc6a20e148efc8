/* global data, isComparison, byId, element, formatAmount, formatChange, Flame, Sites, Timeline */

const flame = new Flame();
const sites = new Sites();
const timeline = new Timeline();

function showHeader() {
  const path = data.texts[data.path];
  const program = data.texts[data.program] || path;
  document.title = `${program} - lttng-callstack`;
  byId("program").textContent = program;
  byId("selection").hidden = !data.selection;
  byId("selection").lastChild.textContent = data.texts[data.selection];
  byId("subtitle").textContent = `${formatAmount(data.duration, "nanoseconds")} in ${path}` +
    (isComparison ? `, compared with ${data.texts[data.basePath]}` : "");
  const warnings = data.warnings.map((text) => data.texts[text]);
  if (data.warningsLeftOut) {
    warnings.push(`Left out: ${data.warningsLeftOut} more warnings, which --format json lists.`);
  }
  byId("warnings").append(...warnings.map((text) => element("li", text)));
}

function choose(measure) {
  [...byId("measures").children].forEach((button, i) =>
    button.setAttribute("aria-pressed", data.measures[i] === measure));
  flame.show(measure);
  sites.show(measure);
}

function showMeasures() {
  for (const measure of data.measures) {
    const button = byId("measures").appendChild(element("button"));
    button.name = measure.name;
    button.title = measure.title;
    button.append(element("span", measure.name),
      element("b", formatAmount(measure.total, measure.unit)));
    if (isComparison) {
      button.append(element("span", formatChange(measure.total - measure.base, measure.unit)));
    }
    button.addEventListener("click", () => choose(measure));
  }
}

showHeader();
showMeasures();
choose(data.measures.find((measure) => measure.name === data.measure));
timeline.draw();

byId("search").addEventListener("input", () => {
  flame.draw();
  sites.draw();
});
addEventListener("resize", () => {
  flame.draw();
  timeline.draw();
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") flame.zoom(flame.root);
});
