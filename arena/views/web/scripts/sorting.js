// Tables that sort by a click on a heading. A cell with data-value sorts as a number.

function sortBy(heading) {
  const table = heading.closest("table");
  const before = heading.getAttribute("aria-sort");
  const reversed = before === "ascending" ? "descending" : "ascending";
  const order = before ? reversed : (heading.dataset.first ?? "ascending");
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  const compare = (...rows) => {
    const [a, b] = rows.map((row) => row.cells[heading.cellIndex]);
    if ("value" in a.dataset) return a.dataset.value - b.dataset.value || 0;
    return a.textContent.localeCompare(b.textContent, "en", { numeric: true });
  };
  const sign = order === "ascending" ? 1 : -1;
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => sign * compare(a, b)));
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  heading.append(html("button", { onclick: () => sortBy(heading) }, [...heading.childNodes]));
}
