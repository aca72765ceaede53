function love.conf(settings)
  settings.identity = "sky-keep"
  settings.window.title = "Sky Keep"
  settings.window.width, settings.window.height = 1100, 700
  settings.window.resizable = true
  settings.window.msaa, settings.window.depth = 4, 24
  settings.modules.audio, settings.modules.sound, settings.modules.physics = false, false, false
end
