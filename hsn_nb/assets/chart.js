// The front end of ChartWidget. vl-convert bundles it with Vega, which supplies vegaEmbed.
const MIN_LEGIBLE_SCALE = 0.7;

// A chart shrinks to the width of the widget. If that makes it illegible, this button restores its size.
function createZoomButton(svg) {
  const button = Object.assign(document.createElement("button"), { className: "jupyter-button hsn-zoom" });
  const setEnlarged = (isEnlarged) => {
    Object.assign(svg.style, { maxWidth: isEnlarged ? "none" : "100%", height: "auto" });
    button.textContent = isEnlarged ? "Fit chart" : "Enlarge chart";
    button.onclick = () => setEnlarged(!isEnlarged);
  };
  setEnlarged(false);
  Object.assign(button.style, { display: "none", position: "sticky", left: 0 });
  return button;
}

function updateZoomButton(el) {
  const button = el.querySelector(".hsn-zoom");
  const isLegible = el.clientWidth >= MIN_LEGIBLE_SCALE * el.querySelector("svg")?.getAttribute("width");
  if (button) button.style.display = isLegible ? "none" : "block";
}

function render({ model, el }) {
  let pendingChart = Promise.resolve();
  const drawChart = async (previousChart) => {
    previousChart?.finalize();
    const spec = structuredClone(model.get("spec"));
    if (!Object.keys(spec).length) return el.replaceChildren();
    el.scrollTo(0, 0);
    const chart = await vegaEmbed(el, spec, { renderer: "svg", actions: false });
    el.prepend(createZoomButton(el.querySelector("svg")));
    updateZoomButton(el);
    chart.view.addEventListener("click", (_, item) => {
      if (item?.datum) model.send({ topic: item.datum.topic, phrase: item.datum.phrase?.replaceAll("\u2060", "") });
    });
    return chart;
  };
  const scheduleDraw = () => (pendingChart = pendingChart.then(drawChart, () => drawChart()));
  model.on("change:spec", scheduleDraw);
  scheduleDraw();
  const observer = new ResizeObserver(() => updateZoomButton(el));
  observer.observe(el);
  return () => {
    observer.disconnect();
    pendingChart.then((chart) => chart?.finalize());
  };
}
export default { render };
