"""Runs the same cases through a chain of thought, a vote, the tree, a random control and a solver."""
