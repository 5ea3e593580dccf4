"""The greedy search: every site jumps to its sequence's best window, until nothing moves."""

from __future__ import annotations

import math

from .blocks import Block, Run, Step, first_step


def greedy_update(block: Block, w0: float = -math.inf) -> Step:
    """Each sequence's best window under the block's weight matrix, if it scores at least `w0` nats."""
    windows = block.windows
    return Step(windows, windows.best(windows.score(block.w), w0), block.w)


def greedy(block: Block, w0: float = -math.inf) -> Run:
    """Repeat `greedy_update` until it gives a block seen before, which is not recorded again."""
    steps, seen = [first_step(block)], {block.places.tobytes()}
    while len(steps[-1]) and (step := greedy_update(steps[-1], w0)).places.tobytes() not in seen:
        steps.append(step)
        seen.add(step.places.tobytes())
    return Run(block.windows, steps[-1].places, steps)
