"""A stack of layers as a row of boxes, with shapes, parameter counts and starting stds."""

from html import escape

from core.architecture import Architecture, layer_title, shape_text
from core.initializers import Init, weight_std


def stack_diagram(architecture: Architecture, init: Init) -> str:
    boxes = [_box("Input", shape_text(architecture.shapes[0]), "")]
    for index, layer in enumerate(architecture.layers):
        before, after = architecture.shapes[index : index + 2]
        facts = []
        if index in architecture.fan_ins or before != after:
            facts.append(shape_text(after))
        detail = ""
        if count := architecture.parameter_counts[index]:
            detail = f"{count:,} params"
        if index in architecture.fan_ins:
            detail += f" · std {weight_std(init, architecture.fan_ins[index]):.2g}"
        boxes.append(_box(layer_title(layer), "".join(facts), detail))
    boxes.append(_box("Softmax", "", f"{architecture.parameter_count:,} in all", "total"))
    return f'<div class="stack">{"".join(boxes)}</div>'


def _box(title: str, shape: str, detail: str, kind: str = "") -> str:
    kind = kind or ("learns" if detail else "")
    first, second = (f" → {shape}" if shape and detail else ""), detail or shape
    return (
        f'<div class="{kind}"><span><b>{escape(title)}</b>{first}</span>'
        f"<small>{second}</small></div>"
    )
