-- The kilobytes that `play` leaves to the collector once it is warm. LuaJIT allocates its traces in the first rounds.
return function(play)
  local least = math.huge
  collectgarbage("stop")
  for _ = 1, 20 do
    local before = collectgarbage("count")
    play()
    least = math.min(least, collectgarbage("count") - before)
    if least == 0 then break end
  end
  collectgarbage("restart")
  return least
end
