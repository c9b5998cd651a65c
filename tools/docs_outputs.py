"""An nbdev processor that makes stored charts interactive and prevents network requests from outputs."""

import json
from typing import Any

from hsn_nb.views.offline import VEGA_LITE_MEDIA_TYPE

CHART_TEMPLATE = """<div class="chart" id="{id}"></div>
<script>vegaEmbed("#{id}", {spec}, {{renderer: "svg", actions: false}})</script>"""


def convert_outputs_to_offline(cell: Any) -> None:
    """Replace the Vega-Lite and HTML outputs of `cell` with raw HTML blocks in Markdown."""
    for output_index, output in enumerate(cell.get("outputs", [])):
        data = output.get("data", {})
        html = "".join(data.get("text/html", ""))
        if VEGA_LITE_MEDIA_TYPE in data:
            spec = json.dumps(data[VEGA_LITE_MEDIA_TYPE]).replace("<", "\\u003c")
            html = CHART_TEMPLATE.format(id=f"chart-{cell.idx_}-{output_index}", spec=spec)
        if html:  # as Markdown, since Quarto loads RequireJS from the web for any HTML output
            output["data"] = {"text/markdown": [f"```{{=html}}\n{html}\n```"]}
