"""Plays a script of the sample at full speed, and prints each step's meant and taken action."""

import random
import runpy
import sys
from types import SimpleNamespace

import pygame
from orchard import Orchard

keys, step, next_frame = {}, Orchard.step, Orchard.next_frame


def meant(game):
    gap = game.state()["gap"]
    if game.rotten:
        return "wait" if abs(gap) > 70 else "right" if gap < 0 else "left"
    return "wait" if abs(gap) < 10 else "left" if gap < 0 else "right"


def press(game):
    keys.update({pygame.K_LEFT: meant(game) == "left", pygame.K_RIGHT: meant(game) == "right"})
    if game.fallen == 90:
        pygame.event.post(pygame.event.Event(pygame.QUIT))
    # Drawing every frame would take most of the test's time.
    return next_frame(game) if game.apple.y == 60 else True


def watch(game, action):
    print(meant(game), action)
    return step(game, action)


random.seed(sys.argv[1])
Orchard.next_frame, Orchard.step = press, watch
pygame.key.get_pressed = lambda: keys
pygame.time.Clock = lambda: SimpleNamespace(tick=lambda rate: None)
runpy.run_path(sys.argv[1])
