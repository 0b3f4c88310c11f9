"""npcsmith edit picker.toml --run "python live.py" --fast-run "python linked.py" """

from orchard import Orchard
from picker import Brain

game, brain = Orchard("npcsmith plays."), Brain()
game.start(brain.next_game())

while game.next_frame():
    if game.step(brain.decide(game.state())):
        brain.end_game(game.results())
        game.start(brain.next_game())
        brain.reset()
