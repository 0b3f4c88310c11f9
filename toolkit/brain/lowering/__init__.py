"""What a running NPC does, written once as a program. No language is known here."""
