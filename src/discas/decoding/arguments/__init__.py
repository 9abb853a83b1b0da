"""Choosing a relation's arguments.

`span_pairs` decodes them from a neural head's scores, and `tree_evidence` lets the RST tree choose
among the likeliest. `candidates` lists the spans that the classic stages rank.
"""
