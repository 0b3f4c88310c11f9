"""What a designer sets beside a choice's scores: holds, cooldowns, chance."""
