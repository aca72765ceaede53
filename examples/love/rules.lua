-- Edit this file and save it while the game runs.
return function(manager, game)
  manager:on_enter("player", "coin", function(_, coin)
    manager:remove(coin)
    game.score = game.score + 1
    game.say(#manager:get_bodies("coin") > 0 and "A coin!" or "That was the last coin. Press N for a new game.")
  end)

  manager:on_enter("player", "spring", function()
    game.walker:set_vertical_speed(16)
    game.say("Boing!")
  end)

  manager:on_enter("player", "blade", function()
    game.respawn()
    game.say("Ouch! Jump over the blade.")
  end)

  manager:on_enter("player", "mud", function()
    game.speed = 2.5
    game.say("Mud slows you down.")
  end)

  manager:on_exit("player", "mud", function() game.speed = game.WALKING_SPEED end)
end
