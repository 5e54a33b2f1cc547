// The controls of figures and tables. Users' text enters the document only as text nodes.
"use strict";

(() => {
  const FIRST_ROWS = 100;

  function add(parent, tag, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }

  function saveSvg(canvas, chart) {
    const svg = canvas.querySelector("svg").cloneNode(true);
    svg.removeAttribute("style");
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
    const href = "data:image/svg+xml;charset=utf-8," + encodeURIComponent(new XMLSerializer().serializeToString(svg));
    const download = chart.title.replace(/[^\w.]+/g, "-").slice(0, 100) + ".svg";
    Object.assign(document.createElement("a"), { href, download }).click();
  }

  function setUpFigure(element, choices) {
    const canvas = add(element, "div", { className: "chart", role: "img" });
    const finding = add(element, "p", { className: "finding" });
    const bar = add(element, "div", { className: "bar" });
    let chart = choices[0];
    let drawing;
    let width;

    function draw() {
      width = canvas.clientWidth;
      const height = charts.height(chart, width);
      canvas.ariaLabel = `${chart.title}. ${chart.subtitle}`;
      finding.textContent = chart.finding;
      finding.hidden = !chart.finding;
      drawing?.dispose();
      canvas.style.height = height + "px";
      drawing = echarts.init(canvas, null, { renderer: "svg", width, height });
      drawing.setOption(charts.options(chart, width));
    }

    if (choices.length > 1) {
      const picker = add(bar, "select", { ariaLabel: "Chart to show" });
      choices.forEach((choice) => add(picker, "option", { textContent: choice.title }));
      add(bar, "span", { className: "count", textContent: `${choices.length} charts` });
      picker.addEventListener("change", () => {
        chart = choices[picker.selectedIndex];
        draw();
      });
    }
    add(bar, "button", { textContent: "Save as SVG" }).addEventListener("click", () => saveSvg(canvas, chart));
    matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", draw);
    return () => canvas.clientWidth !== width && draw();
  }

  // Numbers sort by value, text in natural order (size=64 before size=512), and empty cells last.
  const collator = new Intl.Collator("en", { numeric: true });
  function byColumn(column, direction) {
    return (a, b) => {
      const [x, y] = [a.cells[column], b.cells[column]];
      const blanks = (x.textContent === "") - (y.textContent === "");
      const numeric = x.dataset.order !== undefined && y.dataset.order !== undefined;
      return blanks || direction * (numeric ? x.dataset.order - y.dataset.order : collator.compare(x.textContent, y.textContent));
    };
  }

  function setUpTable(element) {
    const body = element.querySelector("tbody");
    const rows = [...body.rows];
    const text = new Map(rows.map((row) => [row, [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase()]));
    const bar = element.querySelector(".bar");
    const few = rows.length < 6;
    const count = add(bar, "span", { className: "count", hidden: few });
    const filter = add(bar, "input", { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows", hidden: few });
    const more = add(add(element, "div", { className: "bar" }), "button");
    let limit = FIRST_ROWS;

    function show() {
      const words = filter.value.toLowerCase().split(/\s+/);
      const matching = rows.filter((row) => words.every((word) => text.get(row).includes(word)));
      const shown = new Set(matching.slice(0, limit));
      rows.forEach((row) => (row.hidden = !shown.has(row)));
      count.textContent = shown.size < rows.length ? `${shown.size} of ${rows.length} rows` : `${rows.length} rows`;
      more.textContent = `Show all ${matching.length} rows`;
      more.parentNode.hidden = shown.size === matching.length;
    }

    const headers = [...element.querySelectorAll("th")];
    headers.forEach((header, column) => {
      const name = header.textContent;
      header.replaceChildren();
      add(header, "button", { textContent: name }).addEventListener("click", () => {
        const ascending = header.ariaSort !== "ascending";
        headers.forEach((other) => (other.ariaSort = null));
        header.ariaSort = ascending ? "ascending" : "descending";
        rows.sort(byColumn(column, ascending ? 1 : -1)).forEach((row) => body.appendChild(row));
        show();
      });
    });
    filter.addEventListener("input", show);
    more.addEventListener("click", () => {
      limit = Infinity;
      show();
    });
    show();
  }

  document.querySelectorAll(".table").forEach(setUpTable);
  const figures = JSON.parse(document.getElementById("figures").textContent);
  const fitters = [...document.querySelectorAll("figure")].map((element, index) => setUpFigure(element, figures[index].charts));
  const fit = () => fitters.forEach((fitter) => fitter());
  fit();
  addEventListener("resize", fit);
})();
