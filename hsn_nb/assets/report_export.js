// Download documents as RIS or CSV.
const FORMULA_PATTERN = /^\s*[=+\-@]/; // a spreadsheet would evaluate such a cell
const selectedRows = new Set();

function getDocumentRecord(row) {
  const { id, title, year, authors, source, doi, citation_count: citationCount } = data.documents;
  const topic = getDocumentGroup(row, "topic");
  return {
    id: id[row],
    title: title[row],
    authors: authors && (authors[row] ?? []),
    year: year?.[row],
    source: source?.[row],
    doi: doi?.[row],
    citation_count: citationCount?.[row],
    topic: topic?.id ?? null,
    topic_name: topic?.name ?? null,
    text: texts[row] ?? "",
  };
}

function formatCsvCell(value) {
  const text = Array.isArray(value) ? value.join("; ") : String(value ?? "");
  return `"${FORMULA_PATTERN.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function formatCsv(records) {
  const names = Object.keys(records[0]).filter((name) => records[0][name] !== undefined);
  const lines = [names, ...records.map((record) => names.map((name) => record[name]))];
  return `\ufeff${lines.map((cells) => `${cells.map(formatCsvCell).join(",")}\r\n`).join("")}`;
}

// A line break in a value would start another field, so whitespace and control characters are collapsed.
function formatRisRecord(record) {
  const fields = [
    ["TY", record.source ? "JOUR" : "GEN"],
    ["ID", record.id],
    ["TI", record.title],
    ...(record.authors ?? []).map((author) => ["AU", author]),
    ["PY", record.year],
    ["T2", record.source],
    ["DO", record.doi],
    ["AB", record.text],
    ["N1", record.topic_name && `Topic ${record.topic}: ${record.topic_name}`],
  ];
  const lines = fields.filter(([, value]) => value).map(([tag, value]) => `${tag}  - ${value.replace(/[\s\p{Cc}]+/gu, " ").trim()}\r\n`);
  return `${lines.join("")}ER  - \r\n\r\n`;
}

function downloadDocuments(rows, extension) {
  const records = rows.map(getDocumentRecord);
  const content = extension === "csv" ? formatCsv(records) : records.map(formatRisRecord).join("");
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  createElement("a", { href: url, download: `documents.${extension}` }).click();
}

// Exports the selected documents, or all of `rows` if none is selected.
function createExportControls(rows) {
  const createDownloadButton = (extension) =>
    createButton(extension.toUpperCase(), () => downloadDocuments(selectedRows.size ? [...selectedRows] : rows, extension));
  const label = createElement("span", { class: "small", "aria-live": "polite" });
  const clearButton = createButton("Clear", () => {
    selectedRows.clear();
    for (const checkbox of document.querySelectorAll(".document input")) checkbox.checked = false;
    updateLabel();
  });
  function updateLabel() {
    label.textContent = selectedRows.size ? `Export ${formatCount(selectedRows.size)} selected:` : "Export all:";
    clearButton.hidden = !selectedRows.size;
  }
  updateLabel();
  return { nodes: [label, createDownloadButton("ris"), createDownloadButton("csv"), clearButton], updateLabel };
}
