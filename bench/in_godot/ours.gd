extends "scheme.gd"
## A session and 64 actors, as a game would add them. Server and client are joined by ENet.
##
## The client is player 0: it predicts that player's shots, claims their hits, and is checked and rewound. The server
## fires the other 63 players' shots, and sends them to it.

## A player's shots in one tick are this far apart, which the weapon's rate allows.
const SPACING: float = 0.002

var session: TracerlineSession = TracerlineSession.new()

var _aim: TracerlineFire = TracerlineFire.new()
var _actors: Array[TracerlineActor] = []
var _player_of: Dictionary = {}
## The first of the shots that the server fires itself, among each 64.
var _first_bot: int = 0
## The next of the client's own; -1 until it can fire.
var _next_shot: int = -1


func _ready() -> void:
	var weapon: TracerlineWeapon = TracerlineWeapon.new()
	weapon.speed = battle.speed
	weapon.lifetime = battle.lifetime
	weapon.damage = Battle.DAMAGE
	weapon.rate = 60000
	_aim.weapon = weapon.name
	session.name = "Session"
	session.weapons = [weapon]
	session.level_bounds = Battle.BOUNDS
	session.default_effects = false
	session.client.capacity = 16384
	session.client.max_pellets = 32768
	add_child(session)
	for player: int in Battle.PLAYERS:
		var actor: TracerlineActor = TracerlineActor.new()
		actor.actor_id = player + 2
		actor.limbs = battle.limbs
		actor.muzzle = TracerlineGun.new()
		actor.muzzle.position = Vector3(0.17, 1.3, -0.8)
		actor.muzzle.actor = actor
		actor.add_child(actor.muzzle)
		battle.figures[player].add_child(actor)
		_actors.append(actor)
		_player_of[actor.actor_id] = player
	if not is_server:
		_seat(multiplayer.get_unique_id())
	session.player_joined.connect(_seat)
	if found != null:
		session.server.hit.connect(_note)


func _physics_process(_delta: float) -> void:
	if not is_server or session.now == 0.0:
		return
	# The session has yet to run in this tick, so these are the last tick's hits and shots.
	var landed: TracerlineBatch = session.server.batch(&"hit")
	var targets: PackedInt64Array = landed.targets
	var damages: PackedFloat64Array = landed.damages
	for index: int in targets.size():
		battle.health[_player_of[targets[index]]] -= damages[index]
	hits += targets.size()
	var server: TracerlineServer = session.server
	var now: float = session.now
	var origins: PackedVector3Array = battle.origins
	var directions: PackedVector3Array = battle.directions
	var last: int = battle.first_shot[battle.tick] - 1
	for shot: int in range(battle.first_shot[battle.tick - 1], last + 1):
		var player: int = shot % Battle.PLAYERS
		if player >= _first_bot:
			_aim.time = now - SPACING * ((last - shot) >> 6)
			_aim.origin = origins[shot]
			_aim.direction = directions[shot]
			_aim.tag = shot
			server.fire(player + 2, _aim)


func _process(_delta: float) -> void:
	if is_server or is_nan(session.view_time):
		return
	# The game's smoothing: the next frame draws the battle as it was at the view time.
	var shown: int = maxi(1, roundi(session.view_time / Battle.TICK))
	battle.tick = shown
	var last: int = battle.first_shot[shown + 1] - 1
	if _next_shot < 0:
		# It waits until its screen shows a time at which the server had it as a player.
		_next_shot = ceili(float(battle.first_shot[shown + 12]) / Battle.PLAYERS) * Battle.PLAYERS
	while _next_shot <= last:
		_aim.time = session.view_time - SPACING * ((last - _next_shot) >> 6)
		_aim.origin = battle.origins[_next_shot]
		_aim.direction = battle.directions[_next_shot]
		session.client.fire(_aim)
		_next_shot += Battle.PLAYERS


func in_flight() -> int:
	return 0 if is_server else session.streaks.multimesh.visible_instance_count


func _seat(id: int) -> void:
	_actors[0].actor_id = id
	_player_of[id] = 0
	_first_bot = 1
	session.review_guns()
	if not is_server:
		session.client.confirm.connect(func(_hit: TracerlineEvent) -> void: hits += 1)


func _note(hit: TracerlineEvent) -> void:
	found[hit.tag] = [_player_of[hit.target], hit.zone]
