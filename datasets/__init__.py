"""Small simulated gameplay logs that ship with npcsmith."""
