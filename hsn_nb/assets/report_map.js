// The map: a point for each document on a canvas, with pan and zoom.
const ZOOM_STEP = 1.6;
const WHEEL_ZOOM_RATE = 0.002; // per pixel of scrolling
const MIN_ZOOM = 0.7; // relative to the whole map
const MAP_FILL = 0.93; // the fraction of the canvas that fitted points span
const MAX_ZOOM = 60;
const POINT_SHADES = [0, 0.28, -0.22, 0.14, -0.1]; // tell the topics of one theme apart
const DIMMED_COLOR = "#c6ccd6";
// Sizes in pixels.
const HIT_RADIUS = 12;
const MIN_DRAG_DISTANCE = 4;
const MIN_CIRCLE_RADIUS = 1.1; // smaller points are drawn as squares, which is faster
const MAX_POINT_RADIUS = 6;
const TOOLTIP_SIZE = [270, 90];
const CONTROLS_SIZE = [130, 44];

const projectPoint = (camera, x, y) => [(x - camera.x) * camera.scale + camera.width / 2, (y - camera.y) * camera.scale + camera.height / 2];

function fitCamera(rows, width, height) {
  const [[left, right], [top, bottom]] = [data.documents.x, data.documents.y].map((values) => [
    -getMaximum(rows.map((row) => -values[row])) - data.coordinateScale,
    getMaximum(rows.map((row) => values[row])) + data.coordinateScale,
  ]);
  const scale = Math.min(width / (right - left), height / (bottom - top)) * MAP_FILL;
  return { x: (left + right) / 2, y: (top + bottom) / 2, scale, width, height };
}

function drawPoints(context, camera, rows, radius, color) {
  context.fillStyle = color;
  for (const row of rows) {
    const [x, y] = projectPoint(camera, data.documents.x[row], data.documents.y[row]);
    if (x < -radius || y < -radius || x > camera.width + radius || y > camera.height + radius) continue;
    if (radius < MIN_CIRCLE_RADIUS) {
      context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    } else {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

function drawRegion(context, camera, group) {
  const region = getRegion(group);
  const [x, y] = projectPoint(camera, region.x, region.y);
  const radius = 1.45 * region.radius * camera.scale;
  const gradient = context.createRadialGradient(x, y, 0.3 * radius, x, y, radius);
  gradient.addColorStop(0, `${group.color}26`);
  gradient.addColorStop(1, `${group.color}00`);
  context.fillStyle = gradient;
  context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}

// The documents in the set `highlightedRows` are in color, and larger if they are few.
function drawMap(context, camera, mappedRows, highlightedRows) {
  context.clearRect(0, 0, camera.width, camera.height);
  const topics = listGroups("topic");
  for (const topic of topics) drawRegion(context, camera, topic);
  const radius = Math.min(Math.max(0.62 * data.coordinateScale * camera.scale, 0.5), MAX_POINT_RADIUS);
  drawPoints(context, camera, mappedRows.filter((row) => !highlightedRows.has(row)), radius, DIMMED_COLOR);
  const isSparse = (route.query || route.phrase) && highlightedRows.size < mappedRows.length / 10;
  context.globalAlpha = isSparse ? 1 : 0.75;
  for (const topic of topics) {
    const shade = POINT_SHADES[topic.parent.children.indexOf(topic) % POINT_SHADES.length];
    const rows = topic.rows.filter((row) => highlightedRows.has(row));
    drawPoints(context, camera, rows, isSparse ? Math.max(radius, 2.5) : radius, shadeColor(topic.color, shade));
  }
  context.globalAlpha = 1;
}

function findNearestRow(camera, rows, pointerX, pointerY) {
  let nearest = { distance: HIT_RADIUS };
  for (const row of rows) {
    const [x, y] = projectPoint(camera, data.documents.x[row], data.documents.y[row]);
    const distance = Math.abs(x - pointerX) + Math.abs(y - pointerY);
    if (distance < nearest.distance) nearest = { distance, row };
  }
  return nearest.row;
}

// Dragging pans, hovering names the nearest document, and a click opens it.
function addPointerListeners(canvas, tooltip, camera, rows, redraw) {
  let dragStart = null;
  let hasDragged = false;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    dragStart = { pointerX: event.offsetX, pointerY: event.offsetY, x: camera.x, y: camera.y };
    hasDragged = false;
  });
  canvas.addEventListener("lostpointercapture", () => (dragStart = null));
  canvas.addEventListener("pointerleave", () => (tooltip.hidden = true));
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    const row = dragStart ? undefined : findNearestRow(camera, rows, offsetX, offsetY);
    tooltip.hidden = row === undefined;
    canvas.style.cursor = tooltip.hidden ? "grab" : "pointer";
    if (!tooltip.hidden) {
      tooltip.textContent = truncateText(getDocumentTitle(row), EXCERPT_LENGTH / 2);
      tooltip.style.left = `${Math.min(offsetX + HIT_RADIUS, camera.width - TOOLTIP_SIZE[0])}px`;
      tooltip.style.top = `${Math.min(offsetY + HIT_RADIUS, camera.height - TOOLTIP_SIZE[1])}px`;
    }
    if (!dragStart) return;
    const [dx, dy] = [offsetX - dragStart.pointerX, offsetY - dragStart.pointerY];
    hasDragged ||= Math.hypot(dx, dy) > MIN_DRAG_DISTANCE;
    if (hasDragged) redraw({ x: dragStart.x - dx / camera.scale, y: dragStart.y - dy / camera.scale });
  });
  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    const row = findNearestRow(camera, rows, offsetX, offsetY);
    if (!hasDragged && row !== undefined) navigateTo({ document: data.documents.id[row] });
  });
}

function renderMap(view, rows) {
  const canvas = createElement("canvas", { role: "img", "aria-label": "A map of the documents. The details panel lists them." });
  const [labelLayer, controls, tooltip] = ["", "map-controls", "tooltip"].map((name) => createElement("div", { class: name }));
  const container = createElement("div", { class: "canvas map" }, canvas, labelLayer, controls, tooltip);
  const legend = root.children.map((theme) => createGroupLink(theme, {}, createSwatch(theme.color), theme.name));
  const caption = createNote("Each point is a document. Choose a point to read it, or a label to zoom in.");
  replaceContent(view, caption, container, createElement("div", { class: "legend" }, legend));
  tooltip.hidden = true;

  const { clientWidth: width, clientHeight: height } = container;
  const context = Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio }).getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const mappedRows = root.children.flatMap((theme) => theme.rows);
  const highlightedRows = new Set(rows);
  const wholeMap = fitCamera(mappedRows, width, height);
  const group = groupsByKey.get(route.group);
  const camera = [root, unassigned].includes(group) ? { ...wholeMap } : fitCamera((group.level === "subtopic" ? group.parent : group).rows, width, height);
  const controlsBox = { x: width - CONTROLS_SIZE[0], y: height - CONTROLS_SIZE[1], width, height };

  let frameId;
  function drawFrame() {
    container.classList.toggle("zoomed", camera.scale > wholeMap.scale);
    drawMap(context, camera, mappedRows, highlightedRows);
    replaceContent(labelLayer, createMapLabels(camera, context, controlsBox));
  }
  function redraw(changes) {
    Object.assign(camera, changes);
    cancelAnimationFrame(frameId);
    frameId = requestAnimationFrame(drawFrame);
  }
  // The point at (dx, dy) pixels from the center stays where it is.
  function zoomBy(factor, dx = 0, dy = 0) {
    const scale = Math.min(Math.max(camera.scale * factor, MIN_ZOOM * wholeMap.scale), MAX_ZOOM * wholeMap.scale);
    const shift = 1 / camera.scale - 1 / scale;
    redraw({ scale, x: camera.x + dx * shift, y: camera.y + dy * shift });
  }
  container.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { left, top } = container.getBoundingClientRect();
    zoomBy(Math.exp(-WHEEL_ZOOM_RATE * event.deltaY), event.clientX - left - width / 2, event.clientY - top - height / 2);
  }, { passive: false });
  controls.append(
    createButton("+", () => zoomBy(ZOOM_STEP), { "aria-label": "Zoom in" }),
    createButton("−", () => zoomBy(1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
    createButton("All", () => redraw(wholeMap), { "aria-label": "Show the whole map" }),
  );
  addPointerListeners(canvas, tooltip, camera, mappedRows, redraw);
  drawFrame();
}
