// Redraws a Plotly figure in place, so that it doesn't flicker and keeps its zoom.

const plotlyLoaded = new Promise((resolve) => {
  const script = Object.assign(document.createElement("script"), { src: "/plotly.min.js" });
  script.onload = resolve;
  document.head.append(script);
});

function themeOf(element) {
  const style = getComputedStyle(element);
  const [text, paper, font] = ["text-color", "background-color", "font"].map((name) =>
    style.getPropertyValue(`--st-${name}`).trim(),
  );
  const grid = "rgba(139, 146, 156, 0.22)";
  const title = { standoff: 6, font: { size: 14 } };
  const axis = { gridcolor: grid, zerolinecolor: grid, automargin: true, title };
  const wall = { gridcolor: grid, zerolinecolor: grid, showbackground: false };
  return {
    font: { color: text, family: font, size: 14 },
    paper_bgcolor: paper,
    plot_bgcolor: paper,
    margin: { l: 56, r: 12, t: 8, b: 40 },
    xaxis: axis,
    yaxis: axis,
    scene: { xaxis: wall, yaxis: wall, zaxis: wall },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hoverlabel: { bgcolor: paper, font: { color: text } },
    modebar: { bgcolor: "rgba(0, 0, 0, 0)", color: "#8b929c", activecolor: text },
    // On a touch screen, dragging has to scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  };
}

export default function ({ parentElement, data, setTriggerValue }) {
  const plot = parentElement.querySelector(".plot");
  plot.latest = data;
  plot.report = (point) => setTriggerValue("click", point);
  plot.style.height = `${data.height}px`;

  async function draw() {
    await plotlyLoaded;
    const { figure, revision, name, clickable } = plot.latest;
    const theme = themeOf(plot);
    const state = JSON.stringify([figure, revision, theme, plot.clientWidth]);
    if (state === plot.drawn || !plot.clientWidth) return;
    const isFirst = !plot.drawn;
    plot.drawn = state;
    const { data: traces, layout, frames } = JSON.parse(figure);
    const size = { width: plot.clientWidth, height: plot.latest.height };
    await Plotly.react(plot, {
      data: traces,
      layout: { template: { layout: theme }, uirevision: revision, ...layout, ...size },
      frames,
      config: {
        displaylogo: false,
        showTips: false,
        doubleClick: "reset",
        modeBarButtons: [["toImage", layout.scene ? "resetCameraLastSave3d" : "resetScale2d"]],
        toImageButtonOptions: { filename: name, scale: 2 },
      },
    });
    if (isFirst && clickable) {
      plot.on("plotly_click", ({ points: [{ x, y, curveNumber, customdata }] }) =>
        plot.report({ x, y, trace: curveNumber, customdata }),
      );
    }
  }

  if (!plot.watcher) {
    plot.watcher = new ResizeObserver(draw);
    plot.watcher.observe(plot);
    // Streamlit says nothing when the theme changes, but it restyles the app.
    new MutationObserver(draw).observe(document.querySelector(".stApp"), { attributes: true });
  }
  draw();
  return () => setTimeout(() => plot.isConnected || window.Plotly?.purge(plot), 1000);
}
