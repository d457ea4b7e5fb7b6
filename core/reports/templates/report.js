(() => {
  const PAPER_WIDTH = 670; // A4 between its margins, in CSS pixels
  const charts = [...document.querySelectorAll(".chart")];
  const draw = (chart, width) => {
    const { data, layout, config } = JSON.parse(chart.dataset.figure);
    chart.style.height = `${layout.height}px`;
    Plotly.newPlot(chart, data, { ...layout, width }, { ...config, responsive: !width });
  };
  const drawAll = (width) => charts.forEach((chart) => draw(chart, width));
  drawAll();
  addEventListener("beforeprint", () => drawAll(PAPER_WIDTH));
  addEventListener("afterprint", () => drawAll());
})();
