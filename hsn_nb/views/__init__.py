"""Charts, widgets and the report. `charts` loads on first use, as `hsn_nb.charts`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["charts"])
