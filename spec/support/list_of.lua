-- The list of `item(1)` to `item(count)`.
return function(count, item)
  local list = {}
  for i = 1, count do
    list[i] = item(i)
  end
  return list
end
