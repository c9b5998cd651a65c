// The overview: a zoomable treemap of two levels, in which area is the document count.
// Sizes in pixels.
const PARENT_GAP = 6;
const CHILD_GAP = 2;
const HEADER_HEIGHT = 34;
const LABEL_FONT_SIZES = [16, 14, 13, 12, 11, 10];
const MIN_FONT_SIZE = LABEL_FONT_SIZES.at(-1);
const NARROW_CELL_WIDTH = 80; // a narrower cell gets less padding, so that its name fits
const MIN_LINE_EMS = 10; // a narrower cell gets a smaller font
const MIN_MEAN_CELL_AREA = 5000; // square pixels; smaller cells have no room for their names
const DETAIL_COUNTS = [6, 4, 3, 2];
const WORD_JOINER = "\u2060"; // prevents a line break

// The squarified layout of Bruls, Huizing and van Wijk. `groups` are in descending order of size.
function computeTreemap(groups, box) {
  if (!groups.length) return [];
  const sizes = groups.map((group) => group.rows.length);
  const isWide = box.width > box.height;
  const [length, breadth] = isWide ? [box.width, box.height] : [box.height, box.width];
  const getThickness = (count) => (length * getSum(sizes.slice(0, count))) / getSum(sizes);
  const getExtents = (count) => sizes.slice(0, count).map((size) => (breadth * size) / getSum(sizes.slice(0, count)));
  const getWorstRatio = (count) => getMaximum(getExtents(count).map((extent) => Math.abs(Math.log(extent / getThickness(count)))));
  let count = 1;
  while (count < groups.length && getWorstRatio(count + 1) <= getWorstRatio(count)) count++;

  const thickness = getThickness(count);
  const strip = getExtents(count).map((extent, index, extents) => {
    const offset = getSum(extents.slice(0, index));
    return isWide
      ? { ...box, y: box.y + offset, width: thickness, height: extent }
      : { ...box, x: box.x + offset, width: extent, height: thickness };
  });
  const remainder = isWide
    ? { ...box, x: box.x + thickness, width: box.width - thickness }
    : { ...box, y: box.y + thickness, height: box.height - thickness };
  return [...strip, ...computeTreemap(groups.slice(count), remainder)];
}

const shrinkBox = (box, gap) => ({ ...box, width: Math.max(box.width - gap, 1), height: Math.max(box.height - gap, 1) });

function createCell(group, box, background, className) {
  const { x, y, width, height } = shrinkBox(box, CHILD_GAP);
  const title = `${getGroupLabel(group)}: ${formatQuantity(group.rows.length, "document")}`;
  const isTiny = Math.min(width, height) < HEADER_HEIGHT / 2;
  const narrowPadding = width < NARROW_CELL_WIDTH ? "padding-inline:3px" : "";
  const attributes = {
    class: className,
    style: `left:${x}px;top:${y}px;width:${width}px;height:${height}px;background:${background};${isTiny ? "padding:0" : narrowPadding}`,
    title,
    "aria-label": title,
    "aria-current": group.key === route.group && className === "cell" && "true",
    "data-count": group.rows.length,
  };
  return { group, element: createGroupLink(group, attributes) };
}

function createParentCells(parent, outerBox) {
  const box = shrinkBox(outerBox, PARENT_GAP - CHILD_GAP);
  const headerHeight = Math.min(HEADER_HEIGHT, box.height / 2);
  const childBoxes = computeTreemap(parent.children, { ...box, y: box.y + headerHeight, height: box.height - headerHeight });
  const getTint = (index) => 0.66 + (0.2 * index) / parent.children.length;
  return [
    createCell(parent, { ...box, height: headerHeight }, shadeColor(parent.color, -0.12), "cell parent"),
    ...parent.children.map((child, index) => createCell(child, childBoxes[index], shadeColor(child.color, getTint(index)), "cell")),
  ];
}

// Lists of the keyphrases that are not in the name, from the longest list to the shortest.
function listDetails(group) {
  const name = group.name.toLowerCase();
  const phrases = group.phrases.filter(([text, , isKeyphrase]) => isKeyphrase && !name.includes(text.toLowerCase())).map(([text]) => text);
  return DETAIL_COUNTS.filter((count) => count <= phrases.length).map((count) => phrases.slice(0, count));
}

// Labels to try, in order: the name in ever smaller type, each time first with details, one of its phrases,
// the same turned upright, the count alone, nothing.
function listLabelOptions({ group, element }) {
  const fontSizes = element.classList.contains("parent") ? LABEL_FONT_SIZES.slice(2) : LABEL_FONT_SIZES;
  const [firstPhrase, ...otherPhrases] = group.name.split(", ");
  const shortName = otherPhrases.length ? `${firstPhrase}…` : firstPhrase;
  const smallSizes = LABEL_FONT_SIZES.slice(-3);
  const suitableSizes = fontSizes.filter((size) => size <= 12 || size * MIN_LINE_EMS < element.offsetWidth);
  const detailLists = element.classList.contains("parent") ? [] : listDetails(group);
  const listFullNameOptions = (fontSize, index) =>
    [...(index ? detailLists.slice(-1) : detailLists), []].map((details) => ({ text: group.name, fontSize, hasCount: true, details }));
  return [
    ...suitableSizes.flatMap(listFullNameOptions),
    ...smallSizes.map((fontSize) => ({ text: shortName, fontSize, hasCount: fontSize > MIN_FONT_SIZE })),
    ...[shortName, firstPhrase].map((text) => ({ text, className: "light" })),
    ...[group.name, shortName].map((text) => ({ text, className: "light upright" })),
    ...otherPhrases.map((phrase) => ({ text: `…${WORD_JOINER}${phrase}`, className: "light" })),
    { text: "", hasCount: true },
    { text: "" },
  ];
}

// Each round writes all labels and then measures all, so that it costs one reflow.
function fitLabels(cells) {
  let pending = cells.map((cell) => ({ ...cell, options: listLabelOptions(cell) }));
  while (pending.length) {
    for (const { group, element, options } of pending) {
      const { text, fontSize = MIN_FONT_SIZE, hasCount, details = [], className = "" } = options.shift();
      const name = createElement("span", { class: `name ${className}`, style: `font-size:${fontSize}px` }, text);
      const detailLines = details.map((phrase) => createElement("span", { class: "detail" }, phrase));
      replaceContent(element, name, hasCount && createCount(group.rows.length), detailLines);
    }
    pending = pending.filter(({ element, options }) => options.length && isOverflowing(element));
  }
}

function isOverflowing(element) {
  return [element, ...element.children].some((node) => node.scrollWidth > node.clientWidth) || element.scrollHeight > element.clientHeight;
}

// The nearest of `group` and its ancestors that has a divided topic to zoom into.
function findTreemapFocus(group) {
  const topics = group.level === "topic" ? [group] : group.children;
  return group === root || topics.some((topic) => topic.children.length > 1) ? group : findTreemapFocus(group.parent);
}

function renderTreemap(view) {
  const focus = findTreemapFocus(groupsByKey.get(route.group));
  const container = createElement("div", { class: "canvas" });
  const caption = focus === root
    ? createNote("Area shows the number of documents. Choose a theme or a topic to zoom in.")
    : createNote(createGroupLink(focus.parent, { id: "zoom-out" }, "‹ Zoom out"), ` · ${focus.name}`);
  replaceContent(view, caption, container);
  const meanCellArea = (container.clientWidth * container.clientHeight) / getSum(focus.children.map((child) => child.children.length));
  const parents = focus.level === "topic" || meanCellArea < MIN_MEAN_CELL_AREA ? [focus] : focus.children;
  const boxes = computeTreemap(parents, { x: 0, y: 4, width: container.clientWidth + PARENT_GAP, height: container.clientHeight });
  const cells = parents.flatMap((parent, index) => createParentCells(parent, boxes[index]));
  replaceContent(container, cells.map(({ element }) => element));
  fitLabels(cells);
}
