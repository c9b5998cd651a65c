// DOM and formatting helpers. User text enters the page only as text nodes and attribute values.
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const numberFormat = new Intl.NumberFormat("en");
const formatCount = (count) => numberFormat.format(count);
const formatQuantity = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
const formatPercent = (fraction) => `${(100 * fraction).toFixed(1)}%`;
const getElement = (id) => document.getElementById(id);
const getMaximum = (values) => values.reduce((maximum, value) => Math.max(maximum, value), -Infinity);
const getSum = (values) => values.reduce((sum, value) => sum + value, 0);

// A function in `attributes` is an event listener. Null and false attributes and children are omitted.
function fillElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

const createElement = (tag, attributes, ...children) => fillElement(document.createElement(tag), attributes, children);
const createSvgElement = (tag, attributes, ...children) =>
  fillElement(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
const createNote = (...children) => createElement("p", { class: "small" }, children);
const createButton = (label, click, attributes = {}) => createElement("button", { type: "button", click, ...attributes }, label);
const createSwatch = (color) => createElement("span", { class: "swatch", style: `--color:${color}` });
const createCount = (count) => createElement("span", { class: "count" }, formatCount(count));
const joinNodes = (nodes, separator) => nodes.filter(Boolean).flatMap((node, index) => (index ? [separator, node] : [node]));

function replaceContent(element, ...children) {
  element.replaceChildren();
  fillElement(element, {}, children);
}

// Mix a "#rrggbb" color with white (amount > 0) or black (amount < 0).
function shadeColor(color, amount) {
  const target = amount > 0 ? 255 : 0;
  const channels = [1, 3, 5].map((start) => parseInt(color.slice(start, start + 2), 16));
  return `rgb(${channels.map((value) => Math.round(value + (target - value) * Math.abs(amount)))})`;
}

function truncateText(text, maxLength) {
  return text.length > maxLength ? `${text.slice(0, maxLength).replace(/\s+\S*$/, "")}…` : text;
}

// `spans` are [start, end] offsets in ascending order of start.
function highlightSpans(text, spans) {
  const nodes = [];
  let offset = 0;
  for (const [start, end] of spans) {
    if (end <= offset) continue;
    nodes.push(text.slice(offset, start), createElement("mark", {}, text.slice(Math.max(start, offset), end)));
    offset = end;
  }
  return [...nodes, text.slice(offset)];
}
