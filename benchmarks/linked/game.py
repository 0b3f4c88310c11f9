"""Each game is STEPS decisions. With `bare`, as many bare round trips follow it."""

import sys

from fighter import Brain, NpcsmithLink

STEPS, npc = 2000, Brain()
state = {"my_hp": 310.5, "opp_x": 480.25, "opp_attacking": False, "opp_stance": "stand"}
while True:
    seed, punches = npc.next_game(), 0
    for step in range(STEPS):
        state["my_x"] = (seed + step) / 7 % 900
        punches += npc.decide(state) == "punch"
    npc.end_game({"punches": punches})
    if "bare" in sys.argv:
        for _ in range(STEPS):
            NpcsmithLink.connection.recv(8)
            NpcsmithLink.connection.sendall(b"\n")
        NpcsmithLink.connection.recv(8)
