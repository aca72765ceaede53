-- Two peers play one duel, and each hears the other's inputs some frames late. A peer guesses those, and when a guess
-- proves wrong, goes back and plays the frames again.
--   lua5.4 examples/rollback/main.lua
local Game = dofile((arg[0]:gsub("main%.lua$", "game.lua")))

local FRAMES, DELAYS, KEPT = 900, { 4, 7 }, 10
local IDLE = { step = 0, fire = false }

-- What a player presses. Each changes its mind now and then, and fires at its own pace.
local function press(player, frame)
  local whim = math.floor(frame / (23 + 8 * player))
  return { step = (whim * whim + player * whim + math.floor(whim / 3)) % 3 - 1, fire = frame % (11 + 2 * player) == 0 }
end

local Peer = {}
Peer.__index = Peer

function Peer.new(player)
  local peer = { game = Game.new(), player = player, inputs = { {}, {} }, saved = {}, frame = 0, rollbacks = 0 }
  peer.guess = IDLE
  return setmetatable(peer, Peer)
end

-- Plays a frame with the inputs that are known, and a guess for the other.
function Peer:simulate(frame)
  local saved = self.game:save(self.saved[frame % KEPT])
  saved.guess, self.saved[frame % KEPT] = self.guess, saved
  self.game:step { self.inputs[1][frame] or self.guess, self.inputs[2][frame] or self.guess }
end

function Peer:play(input)
  self.frame = self.frame + 1
  self.inputs[self.player][self.frame] = input
  self:simulate(self.frame)
end

function Peer:receive(frame, input)
  local saved = self.saved[frame % KEPT]
  self.inputs[3 - self.player][frame], self.guess = input, { step = input.step, fire = false }
  if input.step == saved.guess.step and not input.fire then return end
  self.rollbacks = self.rollbacks + 1
  self.game:restore(saved)
  for again = frame, self.frame do
    self:simulate(again)
  end
end

-- The referee has every input on time, and never goes back.
local peers, referee = { Peer.new(1), Peer.new(2) }, Game.new()
for frame = 1, FRAMES + KEPT do
  if frame <= FRAMES then referee:step { press(1, frame), press(2, frame) } end
  for player, peer in ipairs(peers) do
    local heard = frame - DELAYS[player]
    if frame <= FRAMES then peer:play(press(player, frame)) end
    if heard >= 1 and heard <= FRAMES then peer:receive(heard, press(3 - player, heard)) end
  end
end

for player, peer in ipairs(peers) do
  assert(peer.game:describe() == referee:describe(), "the games have drifted apart")
  local report = "Peer %d hears %d frames late, went back %d times, and has the score at %d to %d."
  print(report:format(player, DELAYS[player], peer.rollbacks, peer.game.score[1], peer.game.score[2]))
end
print("Both agree, to the last bit, with a game that had no delay.")
