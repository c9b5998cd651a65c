// Labels for the regions of the map. A label that would overlap another or leave the map is omitted.
const LABEL_STYLES = { theme: [700, 14], topic: [600, 12], subtopic: [600, 11] }; // font weight and size
const LABEL_LINE_HEIGHT = 1.2; // as in .map-label
const LABEL_LINE_LENGTH = 20; // characters
const MAX_LABEL_LINES = 3;
// Sizes in pixels.
const LABEL_MARGIN = 3;
const MIN_TOPIC_LABEL_RADIUS = 16; // if the median topic is smaller, themes are labeled
const MIN_SUBTOPIC_LABEL_RADIUS = 105; // a larger topic has its subtopics labeled
const LABEL_OFFSETS = [[0, 0], [0, -0.6], [0, 0.6], [-0.3, 0], [0.3, 0]]; // fractions of the label's size

// The centroid and radius of a group's points, in map units.
function getRegion(group) {
  const { x, y } = data.documents;
  const getMean = (getValue) => getSum(group.rows.map(getValue)) / group.rows.length;
  if (!group.region) {
    const center = { x: getMean((row) => x[row]), y: getMean((row) => y[row]) };
    const meanSquare = getMean((row) => (x[row] - center.x) ** 2 + (y[row] - center.y) ** 2);
    group.region = { ...center, radius: Math.max(Math.sqrt(2 * meanSquare), data.coordinateScale) };
  }
  return group.region;
}

function wrapLabel(text) {
  const lines = [];
  for (const word of text.split(/\s+/)) {
    if (lines.length && `${lines.at(-1)} ${word}`.length <= LABEL_LINE_LENGTH) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

// The groups to label at `scale`, in order of priority.
function selectLabeledGroups(scale) {
  const sortBySize = (groups) => groups.sort((first, second) => second.rows.length - first.rows.length);
  const getRadius = (group) => scale * getRegion(group).radius;
  const topics = sortBySize(listGroups("topic"));
  if (root.children.length > 1 && getRadius(topics[topics.length >> 1]) < MIN_TOPIC_LABEL_RADIUS) return root.children;
  const selected = groupsByKey.get(route.group);
  const isExpanded = (topic) =>
    topic.children.length > 1 && (topic === selected || topic === selected.parent || (selected.level !== "topic" && getRadius(topic) > MIN_SUBTOPIC_LABEL_RADIUS));
  return [...topics.filter((topic) => !isExpanded(topic)), ...sortBySize(topics.filter(isExpanded).flatMap((topic) => topic.children))];
}

// The boxes at which a label may stand: with the whole name, then with fewer of its phrases.
function listLabelBoxes(group, context, [centerX, centerY]) {
  const [fontWeight, fontSize] = LABEL_STYLES[group.level];
  const font = (context.font = `${fontWeight} ${fontSize}px/${LABEL_LINE_HEIGHT} system-ui, sans-serif`);
  const phrases = group.name.split(", ");
  const options = phrases.map((_, index) => wrapLabel(phrases.slice(0, phrases.length - index).join(", ")));
  return options
    .filter((lines, index) => lines.length <= MAX_LABEL_LINES || index === options.length - 1)
    .flatMap((lines) => {
      const width = getMaximum(lines.map((line) => context.measureText(line).width));
      const height = lines.length * fontSize * LABEL_LINE_HEIGHT;
      const label = { width, height, lines, font, isShortest: lines === options.at(-1) };
      return LABEL_OFFSETS.map(([dx, dy]) => ({ ...label, x: centerX + (dx - 0.5) * width, y: centerY + (dy - 0.5) * height }));
    });
}

function isOverlapping(first, second) {
  const overlapsOn = (start, size) =>
    first[start] < second[start] + second[size] + LABEL_MARGIN && second[start] < first[start] + first[size] + LABEL_MARGIN;
  return overlapsOn("x", "width") && overlapsOn("y", "height");
}

// Every group first gets its shortest label. Then labels grow, where they stay near their region.
function createMapLabels(camera, context, reservedBox) {
  const boxByGroup = new Map([[null, reservedBox]]);
  const isInside = (box) => box.x >= 0 && box.y >= 0 && box.x + box.width <= camera.width && box.y + box.height <= camera.height;
  function assignBox(group, isSuitable) {
    const { x, y } = getRegion(group);
    const otherBoxes = [...boxByGroup].filter(([other]) => other !== group).map(([, box]) => box);
    const isFree = (box) => isInside(box) && !otherBoxes.some((other) => isOverlapping(box, other));
    const box = listLabelBoxes(group, context, projectPoint(camera, x, y)).filter(isSuitable).find(isFree);
    if (box) boxByGroup.set(group, box);
  }
  const groups = selectLabeledGroups(camera.scale);
  for (const group of groups) assignBox(group, (box) => box.isShortest);
  for (const group of groups) assignBox(group, (box) => box.height < getRegion(group).radius * camera.scale);
  return groups.filter((group) => boxByGroup.has(group)).map((group) => {
    const { x, y, font, lines } = boxByGroup.get(group);
    const style = `left:${x}px;top:${y}px;font:${font};color:${shadeColor(group.color, -0.6)}`;
    return createGroupLink(group, { class: "map-label", style, title: getGroupLabel(group), draggable: "false" }, lines.join("\n"));
  });
}
