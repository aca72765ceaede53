-- What happens when things meet. Edit this file and save it while the game runs.
return function(manager, game)
  -- A side of a rule is a type, a list of types, or a selector by tags. A pair gets every rule that matches it.
  manager:on_enter("player", { tags = "pickup" }, function(_, pickup) game.destroy(pickup) end)
  manager:on_enter("player", "coin", function() game.coins = game.coins + 1 end)
  manager:on_enter("player", "gem", function() game.won_at = game.time end)
  manager:on_enter("player", "key", function()
    game.has_key = true
    game.say("The key! Now back to the gate.")
  end)

  manager:on_enter({ types = "sword", tags = "swinging" }, { tags = "cuttable" }, function(_, thing)
    game.destroy(thing)
    game.coins = game.coins + (thing:get_data().coins or 0)
  end)

  manager:on_collision("player", { tags = "harmful" }, game.hurt)
  manager:on_enter("slime", "pit", game.destroy)
  manager:on_enter("player", "pit", function()
    game.hurt()
    game.knight:put_at(game.checkpoint)
  end)

  -- Walking into something solid counts as touching it.
  manager:on_enter("player", "gate", function(_, gate)
    if game.has_key then game.destroy(gate) end
    game.say(game.has_key and "The gate gives way." or "Locked. The key lies to the east.")
  end)

  manager:on_enter(
    "player",
    "spring",
    function(_, spring) game.knight.walker:set_vertical_speed(spring:get_data().speed) end
  )

  -- Triggers are boxes that are neither solid nor drawn. Tab shows them.
  manager:on_enter("player", "checkpoint", function(_, zone) game.checkpoint = { zone:get_position() } end)
  manager:on_enter("player", "hint", function(_, zone) game.hint = zone:get_data().text end)
  manager:on_exit("player", "hint", function() game.hint = nil end)
end
