// Each chart's figure is the JSON that follows it.
const charts = [...document.querySelectorAll(".chart")].map((element) => ({
  element,
  figure: JSON.parse(element.nextElementSibling.textContent),
}));

function draw({ element, figure }, data = figure.data) {
  if (figure.layout.showlegend && element.clientWidth < 450) {
    // On a phone, the legend takes a line for each entry.
    Object.assign(figure.layout.legend, { orientation: "v", x: 0 });
    element.style.height = `${280 + 19 * data.filter((line) => line.visible !== false).length}px`;
  }
  return Plotly.react(element, data, figure.layout, { displayModeBar: false, responsive: true });
}

function highlight(chart, team) {
  const chosen = chart.figure.data.find((line) => line.meta[0] === team);
  const others = chart.figure.data.filter((line) => line !== chosen);
  return draw(chart, [...others, { ...chosen, line: { color: chosen.meta[1], width: 3.5 } }]);
}

for (const chart of charts) {
  if (chart.element.dataset.role === "highlight") {
    const select = document.getElementById("highlight");
    select.addEventListener("change", () => highlight(chart, select.value));
    highlight(chart, select.value);
  } else if (chart.element.dataset.role === "choose") {
    const boxes = [...document.querySelectorAll(".choices input")];
    const show = () => draw(chart, chart.figure.data.map((line, index) => ({ ...line, visible: boxes[index].checked })));
    boxes.forEach((box) => box.addEventListener("change", show));
    show();
  } else {
    draw(chart);
  }
}

// A sort is over the whole league, so it drops the conferences' headings.
for (const heading of document.querySelectorAll(".sortable thead th")) {
  heading.addEventListener("click", () => {
    const table = heading.closest("table");
    const column = heading.cellIndex;
    const before = heading.getAttribute("aria-sort") ?? (column ? "ascending" : "descending");
    const sign = before === "ascending" ? -1 : 1;
    table.querySelectorAll("[aria-sort]").forEach((other) => other.removeAttribute("aria-sort"));
    table.querySelectorAll(".group").forEach((row) => row.remove());
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = (a, b) => (column ? a.dataset.value - b.dataset.value : a.textContent.trim().localeCompare(b.textContent.trim()));
    const rows = [...table.querySelectorAll("tbody tr")];
    table.tBodies[0].append(...rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  });
}
