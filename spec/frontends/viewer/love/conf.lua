function love.conf(settings)
  settings.modules.window, settings.modules.graphics, settings.modules.audio = false, false, false
  settings.modules.joystick = false
end

function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end
