-- Collects all that is out of reach. A finalized object, and what it alone held, take a few cycles more.
return function()
  for _ = 1, 4 do
    collectgarbage()
  end
end
