"""Catch the apples, and dodge the rotten ones."""

import random

import pygame

GROUND, APPLES_PER_ROUND, STEPS_PER_SECOND = 360, 5, 60
STEPS = {"left": -6, "wait": 0, "right": 6}


class Orchard:
    def __init__(self, caption):
        pygame.init()
        self.screen, self.caption = pygame.display.set_mode((640, 400)), caption
        self.clock, self.font = pygame.time.Clock(), pygame.font.Font(None, 24)
        self.basket, self.apple, self.rotten = 320, pygame.Vector2(200, 60), False
        self.score = self.fallen = self.mistakes = 0
        self.time = 0.0  # the game's own, in seconds

    def start(self, seed):
        """Begins a round that the seed settles wholly."""
        random.seed(seed)
        self.basket, self.time = 320, 0.0
        self.score = self.fallen = self.mistakes = 0
        self.drop_apple()

    def results(self):
        return {"won": self.mistakes == 0, "score": self.score}

    def state(self):
        """What the player can see. The recorder and the brain both get this."""
        gap, height = self.apple.x - self.basket, GROUND - self.apple.y
        return {"gap": gap, "height": height, "rotten": self.rotten, "recorded_time": self.time}

    def step(self, action):
        """Returns whether a round has ended."""
        self.time += 1 / STEPS_PER_SECOND
        self.basket = max(0, min(self.basket + STEPS[action], 640))
        self.apple.y += 4
        if self.apple.y < GROUND:
            return False
        is_caught = abs(self.apple.x - self.basket) < 40
        if is_caught:
            self.score += -1 if self.rotten else 1
        self.mistakes += is_caught == self.rotten
        self.drop_apple()
        self.fallen += 1
        return self.fallen % APPLES_PER_ROUND == 0

    def drop_apple(self):
        self.rotten = random.random() < 0.35
        x = self.basket + random.randint(-90, 90) if self.rotten else random.randint(120, 520)
        self.apple.update(max(120, min(x, 520)), 60)

    def next_frame(self):
        """Draws and waits. Returns whether the window is still open."""
        screen = self.screen
        screen.fill("#cfe8f5")
        screen.fill("#6a994e", (0, GROUND, 640, 40))
        for x in range(0, 700, 80):
            pygame.draw.circle(screen, "#386641", (x, 10), 64)
        pygame.draw.circle(screen, "#5e503f" if self.rotten else "#d62828", self.apple, 12)
        screen.fill("#bc8a4b", (self.basket - 32, GROUND - 22, 64, 22))
        words = f"{self.caption} Score {self.score}"
        screen.blit(self.font.render(words, True, "white"), (12, 372))
        pygame.display.flip()
        self.clock.tick(STEPS_PER_SECOND)
        return not any(event.type == pygame.QUIT for event in pygame.event.get())
