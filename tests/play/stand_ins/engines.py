"""Just enough of pygame for the guide's scripts. Each line of input is one frame."""

import sys
from types import SimpleNamespace as Fake

me, enemy, keys = Fake(x=0, perform=print), Fake(), {}


def next_frame():
    if not (line := sys.stdin.readline()):
        return [Fake(type="quit")]
    distance, attacking, key = line.split()
    enemy.x, enemy.attacking = int(distance), attacking == "1"
    keys.update(k=key == "block", j=key == "attack")
    return []


sys.modules["fighters"] = Fake(me=me, enemy=enemy)
sys.modules["pygame"] = Fake(
    QUIT="quit",
    K_j="j",
    K_k="k",
    init=lambda: None,
    display=Fake(set_mode=lambda size: None),
    time=Fake(Clock=lambda: Fake(tick=lambda rate: None)),
    event=Fake(get=next_frame),
    key=Fake(get_pressed=lambda: keys),
)
