"""Small headless games and their scripted players, which record the bundled logs."""
