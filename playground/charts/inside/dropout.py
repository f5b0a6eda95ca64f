"""The units that dropout silenced, for the first examples of a batch."""

from core.inside.dropout import Silenced
from playground.charts.inside.marks import tile

EXAMPLES = 8
UNITS = 100


def silenced_picture(step: Silenced, index: int) -> str:
    """A row for each example: its picture, then a cell for each of the layer's first units."""
    rows = []
    for image, mask in zip(step.images[:EXAMPLES], step.masks[index], strict=False):
        cells = "".join('<i class="off"></i>' if off else "<i></i>" for off in mask.flat[:UNITS])
        rows.append(f"<div>{tile(image, 'ink', 'An example of the batch', 1)}{cells}</div>")
    return f'<div class="silenced">{"".join(rows)}</div>'
