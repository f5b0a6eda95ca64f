"""The class board: accuracy against what it cost, and a table."""

from collections.abc import Sequence
from html import escape
from typing import Literal

from playground.charts.style import BLUE, ORANGE, Figure, axis, figure, label
from playground.runs.board import Post

Cost = Literal["parameters", "steps"]


def board_chart(posts: Sequence[Post], cost: Cost) -> Figure:
    """Posts that nobody beats at a lower cost stand out, and carry their nicknames."""
    front, best = [], -1.0
    for post in sorted(posts, key=lambda post: (getattr(post, cost), -post.accuracy)):
        if post.accuracy > best:
            front.append(post)
            best = post.accuracy

    def dots(chosen: Sequence[Post], mode: str, colour: str, size: int) -> Figure:
        return {
            "x": [getattr(post, cost) for post in chosen],
            "y": [post.accuracy for post in chosen],
            "text": [label(post.nickname) for post in chosen],
            "mode": mode,
            "marker": {"color": colour, "size": size},
            "line": {"color": colour, "shape": "hv", "width": 1.5},
            "textposition": "top center",
            "cliponaxis": False,
            "hovertemplate": "%{text}: %{y:.2%} with %{x:,} " + cost + "<extra></extra>",
        }

    lowest = min(post.accuracy for post in posts)
    rest = [post for post in posts if post not in front]
    return figure(
        [dots(rest, "markers", BLUE, 10), dots(front, "lines+markers+text", ORANGE, 14)],
        xaxis=axis(cost.capitalize(), type="log", dtick="D2", minorloglabels="complete"),
        yaxis=axis("Validation accuracy", tickformat=".3~%", range=[max(lowest - 0.02, 0), 1]),
        margin={"t": 28, "r": 40},
        showlegend=False,
    )


def board_table(ranking: Sequence[Post]) -> str:
    rows = "".join(
        f'<tr title="{escape(post.settings)}"><td>{place}</td><th>{escape(post.nickname)}</th>'
        f"<td>{post.accuracy:.2%}</td><td>{post.parameters:,}</td><td>{post.steps:,}</td></tr>"
        for place, post in enumerate(ranking, 1)
    )
    head = "<td></td><th>Nickname</th><td>Accuracy</td><td>Parameters</td><td>Steps</td>"
    return f'<table class="ranking"><thead><tr>{head}</tr></thead>{rows}</table>'
