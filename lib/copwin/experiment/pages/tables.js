// Makes each table sortable, and gives a long one filters. Without this, tables only scroll.
"use strict";

const LEAST_ROWS_TO_FILTER = 16;
const MOST_ROWS_UNBOXED = 50;
const MOST_MENUS = 6;
const MOST_CHOICES = 40;
// After Back, a browser would restore the controls but not the rows that they had hidden.
const FORGETFUL = { autocomplete: "off" };
const collator = new Intl.Collator("en", { numeric: true });

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// What a cell is sorted by: its exact number, or else its text. Null if it is missing.
function key(cell) {
  const exact = cell.dataset.value;
  if (exact !== undefined) return exact === "" ? null : Number(exact);
  const text = cell.textContent;
  if (text === "\u2013") return null;
  return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

// Missing cells come last, whichever the direction.
function compare(a, b, direction = 1) {
  if (a === null || b === null) return (a === null) - (b === null);
  if (typeof a !== typeof b) return direction * (typeof a === "number" ? -1 : 1);
  return direction * (typeof a === "number" ? (a > b) - (a < b) : collator.compare(a, b));
}

// Each click on a title goes on: ascending, descending, as saved.
function makeSortable(table, titles, rows) {
  titles.forEach((title, column) => {
    const button = element("button", { title: "Sort" }, ...title.childNodes);
    title.append(button);
    title.onclick = () => {
      const order = { null: "ascending", ascending: "descending" }[title.getAttribute("aria-sort")];
      titles.forEach((other) => other.removeAttribute("aria-sort"));
      const keyed = rows.map((row) => [key(row.cells[column]), row]);
      if (order) {
        title.setAttribute("aria-sort", order);
        keyed.sort(([a], [b]) => compare(a, b, order === "ascending" ? 1 : -1));
      }
      table.tBodies[0].append(...keyed.map(([, row]) => row));
    };
  });
}

// A menu for each of the first columns whose values repeat.
function menus(titles, rows) {
  const found = titles.flatMap((title, column) => {
    const choices = new Map(rows.map(({ cells }) => [cells[column].textContent, key(cells[column])]));
    if (choices.size < 2 || choices.size > Math.min(MOST_CHOICES, rows.length / 3)) return [];
    const texts = [...choices.keys()].sort((a, b) => compare(choices.get(a), choices.get(b)));
    const options = texts.map((text) => new Option(text, text));
    const select = element("select", { name: title.textContent, ...FORGETFUL }, new Option("all", ""), ...options);
    return [{ column, select, label: element("label", {}, `${fullTitle(title)} `, select) }];
  });
  return found.slice(0, MOST_MENUS);
}

// A column's title, after those of the groups above it.
function fullTitle(title) {
  const words = [...title.closest("thead").rows].map(({ cells }) => {
    let end = 0;
    return [...cells].find((cell) => (end += cell.colSpan) > title.cellIndex).textContent;
  });
  return words.join(" ").trim();
}

function filters(titles, rows) {
  const chosen = menus(titles, rows);
  const search = element("input", { type: "search", ...FORGETFUL });
  const count = element("output", {});
  const texts = rows.map(({ cells }) => [...cells].map((cell) => cell.textContent.toLowerCase()));
  const numbers = new Set(texts.flat().filter((text) => /^[\d.]+$/.test(text)));
  const copies = (word, among) => among.filter((each) => each === word).length;
  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    // A number that fills a cell must match whole cells: 17 is not 0.17, and 0.6 0.6 needs two.
    const isIn = (cells, word) =>
      numbers.has(word)
        ? copies(word, cells) >= copies(word, words)
        : cells.some((text) => text.includes(word));
    const set = chosen.filter(({ select }) => select.selectedIndex > 0);
    rows.forEach((row, place) => {
      row.hidden =
        set.some(({ column, select }) => row.cells[column].textContent !== select.value) ||
        words.some((word) => !isIn(texts[place], word));
    });
    count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  };
  apply();
  const labels = [...chosen.map(({ label }) => label), element("label", {}, "contains ", search)];
  return element("div", { className: "filters", oninput: apply, onchange: apply }, ...labels, count);
}

for (const box of document.querySelectorAll(".box")) {
  const table = box.querySelector("table");
  const titles = [...table.tHead.lastElementChild.cells];
  const rows = [...table.tBodies[0].rows];
  if (rows.length > 1) makeSortable(table, titles, rows);
  if (rows.length >= LEAST_ROWS_TO_FILTER) box.before(filters(titles, rows));
  const fit = () => {
    const isWide = () => box.scrollWidth > box.clientWidth;
    box.classList.remove("tight", "fits");
    box.classList.toggle("tight", isWide());
    box.classList.toggle("fits", rows.length <= MOST_ROWS_UNBOXED && !isWide());
  };
  fit();
  addEventListener("resize", fit);
}
