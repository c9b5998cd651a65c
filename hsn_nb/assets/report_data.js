// The embedded data. A document is identified by its row in the columns of `data.documents`.
const NO_GROUP = -1;
let data;
let root; // the parent of the themes
let unassigned; // the documents without a topic
let allRows;
const groupsByKey = new Map();
const phrasesByText = new Map();
const texts = [];
const completeRows = new Set();

// Reverse encode_data: base64, gzip, JSON.
function decodeElement(element) {
  const binary = atob(element.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  // A Blob would copy the bytes to the browser's process and back.
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

const getDocumentGroup = (row, level) => groupsByKey.get(`${level}-${data.documents[level][row]}`);
const isInGroup = (row, group) => group === root || data.documents[group.level][row] === group.id;
const getGroupLabel = (group) => (group.level === "topic" ? `${group.id} · ${group.name}` : group.name);
const listAncestors = (group) => (group.parent ? [...listAncestors(group.parent), group.parent] : []);
const listGroups = (level) => [...groupsByKey.values()].filter((group) => group.level === level && group !== unassigned);

async function loadData() {
  data = await decodeElement(getElement("data"));
  allRows = data.documents.id.map((_, row) => row);
  root = { key: "", name: "All documents", color: "#566783", children: [], rows: allRows, summary: [], ...data.root };
  groupsByKey.set("", root);
  for (const record of data.groups) {
    const parent = groupsByKey.get(record.parent);
    const group = { ...record, key: `${record.level}-${record.id}`, parent, children: [], rows: [] };
    parent.children.push(group);
    groupsByKey.set(group.key, group);
  }
  for (const level of ["theme", "topic", "subtopic"]) {
    const groupsById = new Map(listGroups(level).map((group) => [group.id, group]));
    data.documents[level].forEach((id, row) => groupsById.get(id)?.rows.push(row));
  }
  const unassignedRows = allRows.filter((row) => data.documents.theme[row] === NO_GROUP);
  unassigned = { ...root, key: "none", name: "Without a topic", level: "theme", id: NO_GROUP, parent: root, children: [], phrases: [], rows: unassignedRows };
  groupsByKey.set(unassigned.key, unassigned);
  for (const group of groupsByKey.values()) group.children.sort((first, second) => second.rows.length - first.rows.length);
  for (const phrase of data.phrases) phrasesByText.set(phrase.text, phrase);
}

// The texts follow this script in the file, so that the overview appears before they are parsed.
async function loadTexts() {
  if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const blocks = await Promise.all([...document.querySelectorAll("script.texts")].map(decodeElement));
  for (const [row, text, isComplete] of blocks.flat()) {
    texts[row] = text;
    if (isComplete) completeRows.add(row);
  }
}

function getPhraseRows(phrase) {
  let row = 0;
  return (phrase.rows ??= phrase.gaps.map((gap) => (row += gap)));
}

const countPhraseInGroup = (phrase, group) => getPhraseRows(phrase).filter((row) => isInGroup(row, group)).length;

// The documents that a route selects: by relevance if it has a query, else the most representative first.
function selectRows({ group: key, phrase, query, year }) {
  const group = groupsByKey.get(key);
  let rows = (query ? searchRows(query) : group.rows).filter((row) => isInGroup(row, group));
  if (phrase) {
    const phraseRows = new Set(getPhraseRows(phrasesByText.get(phrase)));
    rows = rows.filter((row) => phraseRows.has(row));
  }
  if (year) rows = rows.filter((row) => data.documents.year?.[row] === year);
  const shares = data.documents[`${group.level ?? "topic"}Share`];
  return query ? rows : rows.sort((first, second) => shares[second] - shares[first]);
}
