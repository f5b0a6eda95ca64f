"""From handwriting to what a network reads.

strokes ─┐
         ├─ traces ─ grouping ─ one trace a digit ─ drawing ─ 28×28 ─ reading
picture ─┘
"""
