"""Write one copy of the Vega libraries for the whole site. Quarto runs this before rendering."""

from pathlib import Path

import vl_convert

Path("vega.js").write_text(vl_convert.javascript_bundle(), encoding="utf-8")
