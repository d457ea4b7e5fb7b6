(() => {
  const PAPER = { width: 670, height: 860 }; // room for a chart on A4 or Letter, in CSS pixels
  const charts = [...document.querySelectorAll(".chart")];
  const draw = (chart, onPaper) => {
    const { data, layout, config } = JSON.parse(chart.dataset.figure);
    const zoom = Math.min(1, PAPER.height / layout.height);
    const width = onPaper ? PAPER.width / zoom : undefined;
    chart.style.setProperty("--print-zoom", zoom);
    chart.style.height = `${layout.height}px`;
    Plotly.newPlot(chart, data, { ...layout, width }, { ...config, responsive: !onPaper });
  };
  const drawAll = (onPaper) => charts.forEach((chart) => draw(chart, onPaper));
  drawAll(false);
  addEventListener("beforeprint", () => drawAll(true));
  addEventListener("afterprint", () => drawAll(false));
})();
