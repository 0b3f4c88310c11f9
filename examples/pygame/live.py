# npcsmith edit picker.toml --run "python live.py" --fast-run "python linked.py"

import pygame
from orchard import Orchard
from picker import Brain

game, brain = Orchard("Press any key to take over."), Brain()
game.start(brain.next_game())
held = 0  # for how many more steps the person has the controls

while game.next_frame():
    action, keys = brain.decide(game.state()), pygame.key.get_pressed()
    held = 30 if True in keys else held - 1
    if held > 0:
        action = "left" if keys[pygame.K_LEFT] else "right" if keys[pygame.K_RIGHT] else "wait"
        brain.correct(action)
    if game.step(action):
        brain.end_game(game.results())
        game.start(brain.next_game())
        brain.reset()
