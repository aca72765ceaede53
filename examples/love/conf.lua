function love.conf(settings)
  settings.identity = "stc-example"
  settings.window.title = "stc in LÖVE"
  settings.window.width, settings.window.height = 1100, 700
  settings.window.resizable = true
  settings.window.msaa = 4
  settings.modules.audio, settings.modules.sound, settings.modules.physics = false, false, false
end
