"""How this plugin's kernels are compiled."""

from functools import partial

from dss import jit

compiled = partial(jit, nogil=True, error_model="numpy", fastmath={"contract", "reassoc", "nsz", "arcp"})
