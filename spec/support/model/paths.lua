-- Whether, and how far along their paths, two balls meet. `doubt` is told of each margin that decides an answer, since
-- stc may go either way on a very small one.
--
-- A body has its `position`; `was`, where the last check or a fresh start left it; and `is_anew` after such a start.
local paths = {}

local function minus(p, q) return { p[1] - q[1], p[2] - q[2], p[3] - q[3] } end

local function dot(p, q) return p[1] * q[1] + p[2] * q[2] + p[3] * q[3] end

local function distance(p, q) return math.sqrt((p[1] - q[1]) ^ 2 + (p[2] - q[2]) ^ 2 + (p[3] - q[3]) ^ 2) end

local function is_within(p, q, reach, doubt)
  local gap = distance(p, q) - reach
  doubt(gap)
  return gap <= 0
end

function paths.overlap(a, b, doubt) return is_within(a.position, b.position, a.radius + b.radius, doubt) end

-- The fraction at which a point that goes from `from` to `to` comes within `reach` of the origin, or nil. One that
-- starts within it counts only if it heads further in.
local function cast(from, to, reach, doubt)
  local move = minus(to, from)
  local length, away = math.sqrt(dot(move, move)), math.sqrt(dot(from, from))
  if length == 0 then return nil end
  local ahead = -dot(from, move) / length
  doubt(away - reach)
  if away <= reach then
    doubt(ahead ^ 2 / reach)
    return ahead > 0 and 0 or nil
  end
  if ahead <= 0 then return nil end
  local miss = math.sqrt(math.max(0, away ^ 2 - ahead ^ 2))
  doubt(miss - reach)
  if miss > reach then return nil end
  local way = ahead - math.sqrt(reach ^ 2 - miss ^ 2)
  doubt(way - length)
  return way <= length and way / length or nil
end

local function has_moved(body) return distance(body.was, body.position) > 0 end

-- A body that is not continuous has no past from before the last check, a teleport or a placing.
local function start_of(body) return (body.continuous or not body.is_anew) and body.was or body.position end

function paths.has_path(body) return body.continuous and has_moved(body) end

local function is_point_blank(shot, solid, doubt)
  if not (shot.is_anew and paths.has_path(shot)) or shot.spared[solid] then return false end
  return is_within(shot.was, solid.position, solid.radius, doubt)
    and is_within(shot.was, start_of(solid), solid.radius, doubt)
end

-- Whether the path of `shot` touches `other` as it would stand still at `place`.
local function touches_at(shot, other, place, doubt)
  local reach = shot.radius + other.radius
  return cast(minus(shot.was, place), minus(shot.position, place), reach, doubt)
    or is_within(shot.was, place, reach, doubt)
end

-- `touched` says whether the last check found the two touching.
function paths.impact(a, b, touched, doubt)
  if not (a.continuous or b.continuous) then return nil end
  if is_point_blank(a, b, doubt) or is_point_blank(b, a, doubt) then return 0 end
  local fraction = cast(minus(start_of(a), start_of(b)), minus(a.position, b.position), a.radius + b.radius, doubt)
  if not fraction or (a.continuous and b.continuous) then return fraction end

  local shot, other = a.continuous and a or b, a.continuous and b or a
  if not has_moved(shot) then return nil end
  if other.is_anew or not has_moved(other) then return fraction end
  if touches_at(shot, other, other.position, doubt) then return fraction end
  return not (shot.is_anew or touched) and touches_at(shot, other, other.was, doubt) and fraction or nil
end

return paths
