// Trends and comparisons of groups: tables of estimates with their confidence intervals.
const NEUTRAL_COLOR = "#8b93a1";
const SPARKLINE_SIZE = [100, 24]; // viewBox units
const MIN_YEAR_FRACTION = 0.05; // of the documents of the largest year

// Both ends of the interval are on a scale from -limit to limit.
function createIntervalPlot({ value, low, high, isSignificant }, limit, color) {
  const getPosition = (number) => `${50 + 50 * Math.max(-1, Math.min(1, number / limit))}%`;
  const stroke = isSignificant ? color : NEUTRAL_COLOR;
  return createSvgElement(
    "svg",
    { "aria-hidden": "true" },
    createSvgElement("line", { x1: "50%", x2: "50%", y1: -5, y2: 29, stroke: "#aab2c0" }),
    createSvgElement("line", { x1: getPosition(low), x2: getPosition(high), y1: 12, y2: 12, stroke, "stroke-width": 2 }),
    createSvgElement("circle", { cx: getPosition(value), cy: 12, r: 4, stroke, "stroke-width": 1.5, fill: isSignificant ? color : "#fff" }),
  );
}

// The years that have enough documents for a stable share.
function listSparklineYears() {
  const totals = (data.yearTotals ??= countValues(allRows, data.documents.year));
  return (data.years ??= listYears()).filter((year) => totals.get(year) >= MIN_YEAR_FRACTION * getMaximum([...totals.values()]));
}

// The share of each year's documents, on a scale from zero to its own maximum.
function createSparkline(rows, color) {
  const counts = countValues(rows, data.documents.year);
  const years = listSparklineYears();
  const shares = years.map((year) => (counts.get(year) ?? 0) / data.yearTotals.get(year));
  const [width, height] = SPARKLINE_SIZE;
  const getX = (year) => (width * (year - years[0])) / (years.at(-1) - years[0] || 1);
  const points = shares.map((share, index) => `${getX(years[index])},${height * (1 - share / (getMaximum(shares) || 1))}`).join(" ");
  return createSvgElement(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    createSvgElement("polygon", { points: `0,${height} ${points} ${width},${height}`, fill: color, opacity: 0.15 }),
    createSvgElement("polyline", { points, fill: "none", stroke: color, "stroke-width": 1.5, "vector-effect": "non-scaling-stroke" }),
  );
}

function createEstimateRow(estimate, table, limit) {
  const group = groupsByKey.get(estimate.group);
  const rows = estimate.phrase ? getPhraseRows(phrasesByText.get(estimate.phrase)) : group.rows;
  const label = estimate.phrase || getGroupLabel(group);
  return createLink(
    { ...NO_FILTERS, group: group.key, phrase: estimate.phrase },
    { class: "estimate", "data-count": table.isByYear && rows.length },
    createElement("span", {}, label, table.isByYear && createElement("span", { class: "count" }, `\u00a0(${formatCount(rows.length)})`)),
    table.isByYear ? createSparkline(rows, group.color) : createNote(estimate.note),
    createIntervalPlot(estimate, limit, group.color),
    createElement("span", { class: "value" }, createElement(estimate.isSignificant ? "b" : "span", {}, estimate.valueText), createNote(estimate.intervalText)),
  );
}

// `tables` are alternatives, of which the route selects one. Each has sections of estimates.
function renderEstimates(view, tables) {
  const table = tables.find(({ name }) => name === route.table) ?? tables[0];
  const estimates = table.sections.flatMap((section) => section.estimates);
  const limit = 1.4 * getMaximum(estimates.map(({ value }) => Math.abs(value))) || 1;
  const chips = tables.map(({ name }) => createLink({ table: name }, { class: "chip", "aria-current": name === table.name && "true" }, name));
  const sections = table.sections.map((section) => [
    createElement("h3", {}, section.heading),
    section.estimates.length ? section.estimates.map((estimate) => createEstimateRow(estimate, table, limit)) : createNote("None."),
  ]);
  const scrollTop = view.dataset.table === table.caption ? view.querySelector(".scrolling")?.scrollTop : 0;
  const years = table.isByYear ? listSparklineYears() : [];
  const curveNote = years.length > 0 && ` The curve is the share of each year's documents, from ${years[0]} to ${years.at(-1)}.`;
  const body = createElement("div", { class: "scrolling" }, createNote(table.caption, curveNote), sections);
  replaceContent(view, createElement("div", { class: "toolbar" }, chips), body);
  view.dataset.table = table.caption;
  body.scrollTop = scrollTop;
}
