/* global data, isComparison, byId, element, formatAmount, formatChange, matcher,
   explainMarks */
/* exported Sites */

const TEXT_COLUMNS = ["function", "location"];
const FIRST_ROWS = 25;
const MORE_ROWS = 250;

class Sites {
  constructor() {
    this.rows = data.sites.map(([name, file, line, module, ...amounts]) => {
      const path = data.texts[file] + (line ? `:${line}` : "");
      const location = path.split("/").pop() + (module ? ` in ${data.texts[module]}` : "");
      return { path, file: data.texts[file], cells: [data.texts[name], location, ...amounts] };
    });
    this.limit = FIRST_ROWS;
    this.table = byId("sites");
    const heading = this.table.tHead.insertRow();
    [...TEXT_COLUMNS, ...data.measures.map((measure) => measure.name)].forEach((name, column) => {
      const button = heading.appendChild(element("th")).appendChild(element("button", name));
      button.addEventListener("click", () =>
        this.sort(column, column === this.column ? !this.ascends : column < TEXT_COLUMNS.length));
    });
    if (isComparison) byId("sites-title").textContent = "Changes by function";
    byId("more").addEventListener("click", () => {
      this.limit += MORE_ROWS;
      this.draw();
    });
  }

  show(measure) {
    this.sort(TEXT_COLUMNS.length + data.measures.indexOf(measure), false);
  }

  sort(column, ascends) {
    this.column = column;
    this.ascends = ascends;
    const compare = column < TEXT_COLUMNS.length
      ? new Intl.Collator("en", { numeric: true }).compare
      : (a, b) => a - b;
    this.rows.sort((a, b) => (ascends ? 1 : -1) * compare(a.cells[column], b.cells[column]));
    [...this.table.tHead.rows[0].cells].forEach((cell, index) => {
      if (index === column) cell.setAttribute("aria-sort", ascends ? "ascending" : "descending");
      else cell.removeAttribute("aria-sort");
    });
    this.draw();
  }

  makeRow({ path, cells: [name, location, ...amounts] }) {
    const row = element("tr");
    const format = isComparison ? formatChange : formatAmount;
    row.appendChild(element("td", name)).title = name;
    row.appendChild(element("td", location)).title = path;
    amounts.forEach((amount, i) =>
      row.append(element("td", amount ? format(amount, data.measures[i].unit) : "")));
    return row;
  }

  draw() {
    const matches = matcher();
    const rows = this.rows.filter((row) => !matches || matches(row.cells[0], row.file));
    const shown = rows.slice(0, this.limit);
    this.table.tBodies[0].replaceChildren(...shown.map((row) => this.makeRow(row)));
    byId("more").hidden = shown.length === rows.length;
    byId("sites-note").textContent =
      `${shown.length} of ${rows.length}${matches ? " that match" : ""}. ` +
      "A call site is a stack's innermost frame outside the standard libraries. " +
      explainMarks(shown.map((row) => row.cells[0])) +
      (data.sitesLeftOut
        ? ` Left out: ${formatAmount(data.sitesLeftOut, "count")} that are small by every measure.`
        : "");
  }
}
