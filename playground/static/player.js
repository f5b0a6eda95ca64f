// Moves paths along their steps. A trace with `meta.path` is a trail, and the next is its head.

// The path as far as `step`, whose last point lies between two steps.
function cut({ path, steps }, step) {
  const next = steps.findIndex((later) => later > step);
  if (next < 0) return path;
  const share = (step - steps[next - 1]) / (steps[next] - steps[next - 1]);
  const shorten = (values) => [
    ...values.slice(0, next),
    values[next - 1] + share * (values[next] - values[next - 1]),
  ];
  return Object.fromEntries(Object.entries(path).map(([side, values]) => [side, shorten(values)]));
}

const trails = (plot) => plot._fullData.filter((trace) => trace.meta?.path && trace.visible === true);

// Plotly would trace the contours again for every frame, so the paths go on a canvas above them.
function paint(plot, step, isWhole) {
  plot.classList.toggle("playing", !isWhole);
  const { xaxis, yaxis, width, height } = plot._fullLayout;
  plot.overlay ??= Object.assign(document.createElement("canvas"), { className: "overlay" });
  if (!plot.overlay.isConnected) plot.append(plot.overlay);
  Object.assign(plot.overlay, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  if (isWhole) return;
  const pen = plot.overlay.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.rect(xaxis._offset, yaxis._offset, xaxis._length, yaxis._length);
  pen.clip();
  for (const { meta, line } of trails(plot)) {
    const { x, y } = cut(meta, step);
    const points = x.map((_, i) => [xaxis._offset + xaxis.l2p(x[i]), yaxis._offset + yaxis.l2p(y[i])]);
    Object.assign(pen, { strokeStyle: line.color, fillStyle: line.color, lineJoin: "round", lineWidth: 3 });
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.stroke();
    pen.beginPath();
    pen.arc(...points.at(-1), 8, 0, 2 * Math.PI);
    pen.fill();
    Object.assign(pen, { strokeStyle: "white", lineWidth: 1.5 }).stroke();
  }
}

// A scene is slow to update without a graphics card, so it gets at most a third of the time.
function restyle(plot, step, isPlaying) {
  const started = performance.now();
  if (isPlaying && started < plot.restsUntil) return;
  const update = { x: [], y: [], z: [] };
  for (const { meta } of trails(plot)) {
    const path = cut(meta, step);
    for (const side in update) update[side].push(path[side], path[side].slice(-1));
  }
  Plotly.restyle(plot, update, trails(plot).flatMap(({ index }) => [index, index + 1]));
  plot.restsUntil = Infinity;
  requestAnimationFrame(() => (plot.restsUntil = started + 3 * (performance.now() - started)));
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".player");
  const [button, slider, output] = root.children;
  const isNew = !root.latest;
  root.latest = data;
  const stepNow = () => root.latest.steps * slider.valueAsNumber ** root.latest.power;
  const tell = () => {
    output.textContent = `Step ${Math.round(stepNow()).toLocaleString("en")}`;
    button.textContent = root.frame ? "Pause" : "Play";
  };
  tell();
  if (!isNew) return;

  function show() {
    tell();
    const step = root.frame ? stepNow() : Math.round(stepNow());
    for (const key of root.latest.charts) {
      const plot = document.querySelector(`.st-key-${key} .plot`);
      if (!plot?._fullLayout) continue;
      if (plot.player !== root) {
        plot.player = root;
        plot.on("plotly_react", () => root.frame || moveTo(1)); // new paths are shown whole
        plot.on("plotly_relayout", () => plot._fullLayout.scene || show());
      }
      if (plot._fullLayout.scene) restyle(plot, step, Boolean(root.frame));
      else paint(plot, step, step >= root.latest.steps);
    }
  }

  function moveTo(position) {
    cancelAnimationFrame(root.frame);
    root.frame = null;
    slider.value = position;
    show();
  }

  function play() {
    const from = slider.valueAsNumber < 1 ? slider.valueAsNumber : 0;
    const started = performance.now();
    (function advance() {
      const position = from + (performance.now() - started) / 1000 / root.latest.seconds;
      if (!root.isConnected) return;
      if (position >= 1) return moveTo(1);
      root.frame = requestAnimationFrame(advance);
      slider.value = position;
      show();
    })();
  }

  button.onclick = () => (root.frame ? moveTo(slider.value) : play());
  slider.oninput = () => moveTo(slider.value);
}
