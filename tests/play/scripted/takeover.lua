-- Follows conf.lua. Holds the left key from the 10th step to the 20th, without a window.
local configure = love.conf

function love.conf(settings)
  configure(settings)
  assert(settings.modules.window)
  settings.modules.window, settings.modules.graphics = false, false
end

function love.errorhandler(message)
  print(message)
  os.exit(1)
end

function love.run()
  for step = 1, 70 do
    if step == 10 then love.keypressed("left") end
    if step == 20 then love.keyreleased("left") end
    love.update(1 / 60)
  end
  os.exit(0)
end
