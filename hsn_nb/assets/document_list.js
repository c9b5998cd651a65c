// The front end of DocumentList. The kernel escapes all user text in `value`.
function initialize({ model }) {
  model.on("msg:custom", ({ fileName }, [content]) => {
    const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: fileName }).click();
  });
}

function render({ model, el }) {
  function updateCheckboxes() {
    const selectedRows = new Set(model.get("selected_rows"));
    for (const checkbox of el.querySelectorAll("input")) checkbox.checked = selectedRows.has(Number(checkbox.value));
  }
  function drawList() {
    el.innerHTML = model.get("value");
    updateCheckboxes();
  }
  el.addEventListener("change", ({ target }) => {
    const row = Number(target.value);
    const otherRows = model.get("selected_rows").filter((other) => other !== row);
    model.set("selected_rows", target.checked ? [...otherRows, row] : otherRows);
    model.save_changes();
  });
  model.on("change:value", drawList);
  model.on("change:selected_rows", updateCheckboxes);
  drawList();
}
export default { initialize, render };
