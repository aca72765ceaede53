-- Makes the viewer's recordings in LÖVE, in the folder that follows the game on the command line.
function love.load(arguments)
  love.filesystem.load("spec/frontends/recordings.lua")(arguments[1])
  love.event.quit()
end
