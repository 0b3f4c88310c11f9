"""Unity ML-Agents' .demo files: a header of 33 bytes, then protobuf messages with their lengths."""

import io
import re
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import NpcsmithError
from ..limits import check_size
from ..request import Request
from .arrays import array_table
from .layout import Delimited

START = re.compile(rb"[\x02-\x20](?:\x08[\x01-\x09]|\x12[\x01-\x1e][ -~])")

_HEADER_SIZE = 33
# The fields that are read, each with its number in ML-Agents' communicator_objects and its type.
# All are declared as lists, which protobuf reads from a single value too.
_MESSAGES = {
    "Header": {"version": (1, "int32"), "steps": (3, "int32")},
    "Brain": {},
    "Step": {"agent": (1, "Agent"), "action": (2, "Action")},
    "Agent": {"reward": (7, "float"), "done": (8, "bool"), "sensors": (13, "Sensor")},
    "Sensor": {"picture": (3, "bytes"), "floats": (4, "Floats")},
    "Floats": {"values": (1, "float")},
    "Action": {"old": (1, "float"), "continuous": (6, "float"), "discrete": (7, "int32")},
}


@cache
def _classes() -> dict[str, Any]:
    from google.protobuf import descriptor_pb2, message_factory

    file = descriptor_pb2.FileDescriptorProto(name="demo.proto", syntax="proto3")
    for title, fields in _MESSAGES.items():
        message = file.message_type.add(name=title)
        for name, (number, kind) in fields.items():
            typed = {"type_name": kind} if kind in _MESSAGES else {"type": f"TYPE_{kind.upper()}"}
            message.field.add(name=name, number=number, label="LABEL_REPEATED", **typed)
    return dict(message_factory.GetMessages([file]))


def demo_table(source: str, data: bytes, request: Request) -> Delimited:
    from google.protobuf.message import DecodeError
    from google.protobuf.proto import parse_length_prefixed

    stream, classes = io.BytesIO(data), _classes()
    header = parse_length_prefixed(classes["Header"], stream)
    if sum(header.version) > 1:
        raise NpcsmithError(f"{source}: this demonstration is of a newer ML-Agents. Log as CSV.")
    stream.seek(_HEADER_SIZE)
    parse_length_prefixed(classes["Brain"], stream)
    states: list[NDArray[np.float32]] = []
    actions, rewards, ends, warnings = [], [], [], {}
    # A recording that was never closed states no number of steps.
    while stream.tell() < len(data) and [len(states)] != header.steps[:]:
        try:
            step = parse_length_prefixed(classes["Step"], stream)
        except (DecodeError, ValueError):
            if stream.tell() < len(data):
                raise
            warnings[f"{source}: skipped the last step, which is cut off."] = 0
            break
        agent, action = step.agent[0], (step.action or [classes["Action"]()])[0]
        if any(sensor.picture for sensor in agent.sensors):
            warnings[f"{source}: passed over the cameras and other compressed sensors."] = 0
        seen = [x for sensor in agent.sensors for each in sensor.floats for x in each.values]
        states.append(np.array(seen, np.float32))
        actions.append([*action.continuous, *action.discrete] or [*action.old])
        rewards.append(sum(agent.reward))
        ends.append(any(agent.done))
        check_size(len(seen), len(states), source)
    if not any(actions):
        return Delimited(source, "")
    width = max(map(len, actions))
    arrays = {"obs": np.array(states), "reward": np.array([*rewards[1:], 0], np.float32)}
    arrays["action"] = np.array([each or [0] * width for each in actions], np.float32)
    games = np.split(np.arange(len(states)), np.flatnonzero(ends[:-1]) + 1)
    # Unity writes each state before the player has answered it, beside the answer to the state
    # before. So its games start with no action, unless the recording began in the midst of one.
    # It also repeats the header at the file's end, which ML-Agents' Python writer does not.
    by_unity = not header.steps or data.endswith(data[1 : 1 + data[0]])
    late = int(by_unity and not any(arrays["action"][game[0]].any() for game in games[1:]))
    if late:  # in some versions, the step that ends a game only repeats the action
        games = [game[: -1 - ends[game[-1]]] for game in games]
        arrays["action"] = np.roll(arrays["action"], -1, axis=0)
    if not request.mentions("reward"):
        del arrays["reward"]
    parts = [{name: array[game] for name, array in arrays.items()} for game in games]
    return array_table(source, parts, [*warnings])
