function love.conf(settings)
  settings.identity = "orchard" -- names the save directory
  settings.window.title = "Orchard"
  settings.window.width, settings.window.height = 640, 400
  settings.modules.audio = false
  if os.getenv("NPCSMITH_LINK") and arg[#arg] ~= "live" then
    settings.modules.window, settings.modules.graphics = false, false
  end
end
