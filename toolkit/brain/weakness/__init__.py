"""What makes an NPC as weak as a person: a reaction time, slips and wobble."""
