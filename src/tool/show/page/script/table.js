/* SPDX-License-Identifier: MIT */
/* global element, changeState, formatExact */
/* exported Table */

const MORE_ROWS = 250;
const compareTexts = new Intl.Collator("en", { numeric: true }).compare;

// A sortable table. A column has a name and a function that gives a row's value. A column of
// numbers also has a format. It may have functions for a row's unit, title and order, and isMinor
// hides it in a narrow window. A row's choice is the change of the state that its first cell makes.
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
    Object.assign(this, { columns, rows, sort });
    rows.sort((a, b) => (descends ? -1 : 1) * compare(key(a), key(b)));
    for (const column of columns) {
      const cell = heading.appendChild(element("th"));
      const willDescend = column === sorted ? !descends : column.format;
      cell.className = Table.classOf(column);
      if (column === sorted) cell.setAttribute("aria-sort", descends ? "descending" : "ascending");
      cell.appendChild(element("button", column.name))
        .addEventListener("click", () => this.onSort((willDescend ? "-" : "") + column.name));
    }
    this.table.tHead.replaceChildren(heading);
    heading.cells[focused]?.firstChild.focus();
    this.draw(this.firstRows);
  }

  static classOf({ format, isMinor }) {
    return `${format ? "" : "text"} ${isMinor ? "minor" : ""}`;
  }

  makeRow(row) {
    const line = element("tr");
    if (row.isChosen) line.setAttribute("aria-current", "true");
    for (const column of this.columns) {
      const value = column.value(row);
      const cell = line.appendChild(element("td", column.format?.(value, row) ?? value));
      cell.className = Table.classOf(column);
      if (column.format) cell.dataset.value = value;
      cell.title = column.unit ? formatExact(value, column.unit(row))
        : column.title?.(row) || cell.textContent;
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
