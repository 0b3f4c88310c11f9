"""Runs live.py, and holds the left key from the 10th step to the 20th."""

import runpy

import pygame
from orchard import Orchard

steps = iter(range(1, 71))


def press(game):
    step = next(steps)
    down = [at == pygame.KSCAN_LEFT and 10 <= step < 20 for at in range(512)]
    pygame.key.get_pressed = lambda: pygame.key.ScancodeWrapper(down)
    return step < 70


Orchard.next_frame = press
runpy.run_path("live.py")
