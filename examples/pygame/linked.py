import os

from orchard import Orchard
from picker import Brain

os.environ["SDL_VIDEODRIVER"] = "dummy"  # no window
game, brain = Orchard("npcsmith plays."), Brain()

while True:
    game.start(brain.next_game())
    brain.reset()
    while not game.step(brain.decide(game.state())):
        pass
    brain.end_game(game.results())
