from contextlib import closing

import pygame
from orchard import Orchard
from recorder import Recorder

game = Orchard("Recording. Use the arrow keys.")

with closing(Recorder("logs")) as recorder:
    while game.next_frame():
        recorder.observe(game.state())  # before the input moves anything
        keys = pygame.key.get_pressed()
        action = "left" if keys[pygame.K_LEFT] else "right" if keys[pygame.K_RIGHT] else "wait"
        recorder.act(action)
        if game.step(action):
            recorder.new_episode()
