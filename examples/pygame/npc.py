from orchard import Orchard
from picker import Brain

game, brain = Orchard("The NPC plays."), Brain()

while game.next_frame():
    if game.step(brain.decide(game.state())):
        brain.reset()
