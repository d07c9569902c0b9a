"""Pictures of a block: its rule surface over two inputs, and its membership curves."""

import io
import math
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from dss.errors import InputError, suggest
from dss.fuzzy import System, Variable, curves
from dss.fuzzy.kernel import Array
from dss.outputs import SOFTWARE
from dss.packages import needed_by
from dss.yaml_reader import name_of

with needed_by("drawing the rules"):
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

STEPS = 41
MAX_IN_LEGEND = 3
"""More curves than this are named at their peaks."""
FORMATS = (".png", ".svg", ".pdf")


def surface(system: System, across: str, along: str, held: Mapping[str, float]) -> tuple[dict[str, Array], Array]:
    """Each input's values over a grid, and the scores as (steps, steps, outputs). Other inputs are at their lowest."""
    names = {name_of(name): name for name in system.inputs}
    for name in (across, along, *held):
        if name_of(name) not in names:
            raise InputError(f"{system.name} has no input '{name}'{suggest(name_of(name), names)}")
    axes = [system.variables[names[name_of(name)]] for name in (across, along)]
    if axes[0] is axes[1]:
        raise InputError("a surface needs two different inputs")
    grids = np.meshgrid(*(np.linspace(axis.low, axis.high, STEPS) for axis in axes))
    values = {name: np.array(system.variables[name].low) for name in system.inputs}
    values |= {names[name_of(name)]: np.array(value) for name, value in held.items()}
    system.evaluate(list(values.values()))  # so that a value out of range is named without a row number
    values |= {axis.name: grid for axis, grid in zip(axes, grids, strict=True)}
    x = np.stack(np.broadcast_arrays(*values.values()), axis=-1)
    return values, system.evaluate(x.reshape(STEPS**2, -1)).reshape(STEPS, STEPS, -1)


def draw_surface(system: System, across: str, along: str, held: Mapping[str, float]) -> Figure:
    """A surface for each output, above the curves of the two inputs. A red line marks the middle of its range."""
    values, scores = surface(system, across, along, held)
    x, y = (next(name for name in values if name_of(name) == name_of(axis)) for axis in (across, along))
    figure = Figure((5 * max(len(system.outputs), 2), 7), layout="constrained")
    grid = figure.add_gridspec(2, height_ratios=(5, 2))
    top, bottom = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    for index, name in enumerate(system.outputs):
        output, axes = system.variables[name], top.add_subplot(1, len(system.outputs), index + 1, projection="3d")
        axes.computed_zorder = False
        axes.plot_surface(values[x], values[y], scores[..., index], cmap="viridis", vmin=output.low, vmax=output.high)
        middle = (output.low + output.high) / 2
        if np.nanmin(scores[..., index], initial=middle) < middle < np.nanmax(scores[..., index], initial=middle):
            axes.contour(values[x], values[y], scores[..., index], [middle], colors="crimson")
        axes.set(xlabel=_plain(x), ylabel=_plain(y), zlim=(output.low, output.high), title=_plain(name))
        axes.view_init(24, 52 if scores[0, 0, index] > scores[-1, -1, index] else -128)  # from the low side
        axes.set_box_aspect(None, zoom=0.9)
    for axes, name in zip(bottom.subplots(1, 2), (x, y), strict=True):
        _draw_variable(axes, system.variables[name])
    rest = ", ".join(f"{_plain(name)} {value:g}" for name, value in values.items() if not value.ndim)
    figure.suptitle(_plain(system.name) + f", with {rest}" * bool(rest), fontsize=10, wrap=True)
    return figure


def draw_curves(variables: Iterable[Variable | None]) -> Figure:
    if not (drawn := [variable for variable in variables if variable and variable.terms]):
        raise InputError("there are no membership curves to draw here")
    columns = min(len(drawn), 3)
    rows = math.ceil(len(drawn) / columns)
    figure = Figure((max(4 * columns, 6), 2.4 * rows), layout="constrained")
    for index, variable in enumerate(drawn, 1):
        _draw_variable(figure.add_subplot(rows, columns, index), variable)
    return figure


def as_file(figure: Figure, path: Path) -> bytes:
    if (suffix := path.suffix.lower()) not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in {', '.join(FORMATS)}")
    figure.savefig(stream := io.BytesIO(), format=suffix[1:], dpi=100, metadata={"Title": SOFTWARE})
    return stream.getvalue()


def _draw_variable(axes: Axes, variable: Variable) -> None:
    """Over the part of the range in which some curve bends."""
    marks = [mark for term in variable.terms.values() for mark in term.landmarks()] or [variable.low, variable.high]
    margin = (max(marks) - min(marks)) / 3 or (variable.high - variable.low) / 10
    low, high = np.clip([min(marks) - margin, max(marks) + margin], variable.low, variable.high)
    x = np.linspace(low, high, 401) if low < high else np.linspace(variable.low, variable.high, 401)
    crowded = len(variable.terms) > MAX_IN_LEGEND
    for name, curve in zip(variable.terms, curves(list(variable.terms.values()), x), strict=True):
        (line,) = axes.plot(x, curve, label=_plain(name))
        if crowded:
            top = x[curve >= curve.max() - 1e-9].mean()
            axes.text(top, 1.04, _plain(name), color=line.get_color(), fontsize=8, rotation=60, rotation_mode="anchor")
    axes.axhline(0.5, color="0.7", linewidth=0.8, linestyle=":")
    axes.set(xlabel=_plain(variable.name), ylabel="membership", xlim=(x[0], x[-1]), yticks=(0, 0.5, 1))
    axes.set_ylim(-0.03, 1.6 if crowded else 1.3)
    axes.spines[["top", "right"]].set_visible(False)
    if variable.terms and not crowded:
        axes.legend(
            loc="upper center", ncols=MAX_IN_LEGEND, frameon=False, fontsize=9, borderaxespad=0, columnspacing=1
        )


def _plain(name: str) -> str:
    return name.replace("_", " ").replace("$", r"\$")
