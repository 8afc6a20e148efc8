/* SPDX-License-Identifier: MIT */
/* global element, changeState */
/* exported Table */

const MORE_ROWS = 250;
const compareTexts = new Intl.Collator("en", { numeric: true }).compare;

// A column has a name, a row's value, and for a number its format. A row may have a title, and a
// choice that its first cell makes.
class Table {
  constructor(section, firstRows, onSort) {
    this.table = section.querySelector("table");
    this.more = section.querySelector(".more");
    this.firstRows = firstRows;
    this.onSort = onSort ?? ((sort) => this.show(this.columns, this.rows, sort));
    this.more.addEventListener("click", () => this.draw(this.limit + MORE_ROWS));
  }

  // The sort is a column's name, with "-" before it for the largest first.
  show(columns, rows, sort) {
    const descends = sort.startsWith("-");
    const sorted = columns.find(({ name }) => name === sort.slice(descends)) ?? columns[0];
    const key = sorted.order ?? sorted.value;
    const compare = sorted.format || sorted.order ? (a, b) => a - b : compareTexts;
    const focused = [...this.table.querySelectorAll("th button")].indexOf(document.activeElement);
    const heading = element("tr");
    Object.assign(this, { columns, rows });
    rows.sort((a, b) => (descends ? -1 : 1) * compare(key(a), key(b)));
    for (const column of columns) {
      const cell = heading.appendChild(element("th"));
      const willDescend = column === sorted ? !descends : column.format;
      cell.className = column.format ? "" : "text";
      if (column === sorted) cell.setAttribute("aria-sort", descends ? "descending" : "ascending");
      cell.appendChild(element("button", column.name))
        .addEventListener("click", () => this.onSort((willDescend ? "-" : "") + column.name));
    }
    this.table.tHead.replaceChildren(heading);
    heading.cells[focused]?.firstChild.focus();
    this.draw(this.firstRows);
  }

  makeRow(row) {
    const line = element("tr");
    for (const { value, format } of this.columns) {
      const cell = line.appendChild(element("td", format ? format(value(row)) : value(row)));
      if (format) cell.dataset.value = value(row);
      else Object.assign(cell,
        { className: "text", title: (line.cells[1] && row.path) || value(row) });
    }
    if (row.choice) {
      const button = element("button", line.firstChild.textContent);
      button.addEventListener("click", () => changeState(row.choice));
      line.firstChild.replaceChildren(button);
    }
    return line;
  }

  draw(limit) {
    this.limit = limit;
    this.table.tBodies[0].replaceChildren(
      ...this.rows.slice(0, limit).map((row) => this.makeRow(row)));
    this.more.hidden = limit >= this.rows.length;
    this.more.textContent = `Show more of the ${this.rows.length.toLocaleString("en")}`;
  }
}
