@tool
class_name TracerlineSession
extends Node
## Runs a match's shots over Godot's own multiplayer: offline, on a listen host, on a dedicated server or on a client.
##
## Add one to the scene that every machine runs. It owns the RPCs, the clock, joining and leaving, and the drawing.
## Give each character a [TracerlineActor] and a [TracerlineGun]. [TracerlinePool] children replace the default effects.

## On the server: a player can now fire and see shots.
signal player_joined(id: int)
## On the server.
signal player_left(id: int)

const Armoury := preload("armoury.gd")
const Bodies := preload("bodies.gd")
const Effects := preload("effects.gd")
const Link := preload("link.gd")
const Rewinds := preload("rewinds.gd")
const Scene := preload("scene.gd")
const Streaks := preload("streaks.gd")

## It runs after the game's own nodes have moved and animated.
const LAST: int = 1000
const REFUSALS: Dictionary = {
	&"origin": "it began too far from where the server has the actor's `eye`, or beyond cover from there",
	&"weapon": "on the server, none of this actor's guns has that weapon",
}

## The same on every machine.
@export var weapons: Array[TracerlineWeapon] = []:
	set(value):
		weapons = value
		update_configuration_warnings()
## More weapons, and materials.
@export_file("*.toml") var weapons_file: String = "":
	set(value):
		weapons_file = value
		update_configuration_warnings()
## The resistance of each material that bullets can pierce, by name.
@export var materials: Dictionary = {}
## The layers that are cover.
@export_flags_3d_physics var collision_mask: int = 1
## A box that holds all cover, so that no ray need be cast outside it. With no size, cover may be anywhere.
@export var level_bounds: AABB = AABB()
## About how far your smoothing draws other players behind the newest snapshot. Claims forgive 0.1 s either way.
@export_range(0.02, 0.25, 0.005, "suffix:s") var view_delay: float = 0.07
## Packets a second, each way, and at most one in a physics tick. A client also sends at once when it fires. A server
## with guests records poses and finds hits as often.
@export_range(20, 120, 1) var send_rate: float = 30.0
## Whether shots hit their shooter's team.
@export var friendly_fire: bool = false
## Lets each shooter say what its screen showed.
@export var claims: bool = true
## Gives a plain flash, impact, decal and blast wherever no [TracerlinePool] does.
@export var default_effects: bool = true
@export_group("Debugging")
## Where to write the match for `tracerline report`, such as `user://match.tlr`. A client adds its id to the name.
@export var recording_path: String = ""
## On the server: shows each hit's target as it was rewound, there and on the shooter's screen.
@export var show_rewinds: bool = false:
	set(value):
		show_rewinds = value
		_watch_hits()

## The layer below, for its signals and its other settings. Those are read at the first physics tick.
var server: TracerlineServer
## The layer below. It is idle on a server that has no window and no player.
var client: TracerlineClient
## The tracers. Replace its mesh or its material for another look.
var streaks: Streaks
## The server's clock, on the server.
var now: float = 0.0
## The server time of what is on screen; NAN until that is known.
var view_time: float = NAN

var _link: Link
var _bodies: Bodies
var _effects: Effects
var _rewinds: Rewinds
var _recorder: TracerlineRecorder
var _weapons_text: String = ""
## This machine's peer id in the running match; 0 while there is none.
var _id: int = 0
var _draws: bool = false
var _clock: TracerlineViewClock
var _local_time: float = 0.0
var _send_is_due: bool = false
## Grows by 1 between two packets.
var _send_phase: float = 0.0
var _traces_in_ticks: bool = ProjectSettings.get_setting("physics/3d/run_on_separate_thread", false)
var _guns_are_stale: bool = true
var _own_guns: Array[TracerlineGun] = []
var _bot_guns: Array[TracerlineGun] = []
var _has_busy_bots: bool = false
## The players that the server has been told are dead.
var _dead: Dictionary = {}


func _init() -> void:
	process_priority = LAST
	process_physics_priority = LAST
	if Engine.is_editor_hint():
		return
	add_to_group(Scene.SESSIONS)
	server = _own(TracerlineServer.new(), "Server")
	client = _own(TracerlineClient.new(), "Client")
	streaks = _own(Streaks.new(), "Streaks")
	_link = _own(_make_link(), "Link")
	_bodies = _own(Bodies.new(), "Bodies")
	_effects = _own(Effects.new(client), "Effects")
	_rewinds = _own(Rewinds.new(), "Rewinds")
	_link.joined.connect(_on_joined)
	_link.left.connect(_on_left)
	_link.rewind_came.connect(_rewinds.show_hitboxes)
	_bodies.level_changed.connect(level_changed)
	client.confirm.connect(_on_confirm)
	client.refuse.connect(_on_refuse)
	client.missing_weapon.connect(_on_missing_weapon, CONNECT_ONE_SHOT)


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_READY:
			set_process(true)
			set_physics_process(true)
		NOTIFICATION_PHYSICS_PROCESS:
			_tick(get_physics_process_delta_time())
		NOTIFICATION_PROCESS:
			_local_time += get_process_delta_time()
			# Deferred, it comes after the skeletons have run their modifiers.
			if _draws:
				_frame.call_deferred()
		NOTIFICATION_EXIT_TREE:
			_stop()


func _get_configuration_warnings() -> PackedStringArray:
	var faults: PackedStringArray = []
	Armoury.compose(weapons, weapons_file, materials, faults)
	return faults


## Says that cover has changed inside a box. Bodies that move, come or go are followed without this; a static body that
## a script moves or reshapes is not.
func level_changed(region: AABB) -> void:
	if _id == Link.SERVER:
		server.level_changed(region)
	if _draws:
		client.level_changed(region)


## Guns and actors call this when they come, go or change.
func review_guns() -> void:
	_guns_are_stale = true


func _make_link() -> Link:
	return Link.new(server, client)


func _own(node: Node, node_name: String) -> Node:
	node.name = node_name
	add_child(node, false, INTERNAL_MODE_BACK)
	return node


func _tick(delta: float) -> void:
	_link.poll(delta)
	var id: int = _link.peer_id()
	if id != _id or _link.is_lost():
		_stop()
		_start(id)
	if _id == 0:
		return
	_bodies.tick()
	if _guns_are_stale:
		_sort_guns()
	_send_phase += delta * send_rate
	# Packets cost nothing while they stay in the process.
	var sends: bool = _send_phase > 0.999 or (_id == Link.SERVER and not _link.has_guests())
	if sends:
		_send_phase = clampf(_send_phase - 1.0, 0.0, 1.0)
		_bodies.watch_traced()
	if _id == Link.SERVER:
		_serve(delta, sends)
	if _draws:
		_send_is_due = _send_is_due or sends
		if _traces_in_ticks and not is_nan(view_time):
			client.trace(view_time)


## Clients hear of nothing between two packets, so poses are recorded only as often as those are sent.
func _serve(delta: float, sends: bool) -> void:
	now += delta
	if sends:
		server.record(now)
	if _has_busy_bots:
		_has_busy_bots = false
		for gun: TracerlineGun in _bot_guns:
			if gun.is_busy:
				gun.drive_bot(server, now)
				_has_busy_bots = _has_busy_bots or gun.is_busy
	server.step(now)
	if sends:
		server.send()


func _frame() -> void:
	if not _draws or not is_inside_tree() or _link.peer_id() != _id or not _advance_view():
		return
	if _guns_are_stale:
		_sort_guns()
	for gun: TracerlineGun in _own_guns:
		if gun.drive_player(client, view_time) > 0:
			_send_is_due = true
	client.update(view_time)
	client.draw(streaks.multimesh)
	_effects.advance(get_process_delta_time())
	if _send_is_due:
		_send_is_due = false
		client.send()


## Returns whether the view time is known.
func _advance_view() -> bool:
	if _id == Link.SERVER:
		var behind: float = (1.0 - Engine.get_physics_interpolation_fraction()) * get_physics_process_delta_time()
		view_time = now - behind if is_nan(view_time) else maxf(view_time, now - behind)
		return true
	var stamp: float = client.server_time()
	if is_nan(stamp):
		return false
	_clock.observe(_local_time, stamp)
	view_time = _clock.advance(_local_time)
	if _clock.jumped:
		client.jump_to(view_time)
	return true


func _start(id: int) -> void:
	_id = id
	if id == 0:
		return
	var faults: PackedStringArray = []
	_weapons_text = Armoury.compose(weapons, weapons_file, materials, faults)
	for fault: String in faults:
		Scene.complain(self, fault)
	if recording_path != "":
		var own_path: String = "%s-%d.%s" % [recording_path.get_basename(), id, recording_path.get_extension()]
		_recorder = TracerlineRecorder.create(recording_path if id == Link.SERVER else own_path)
	_bodies.start(collision_mask)
	_guns_are_stale = true
	if id == Link.SERVER:
		now = 0.0
		server.claims = claims
		server.friendly_fire = friendly_fire
		_start_half(server)
	if id != Link.SERVER or DisplayServer.get_name() != "headless":
		_start_drawing()
	_link.open(id)
	if id == Link.SERVER and _draws:
		_link.join_host()


func _start_half(half: Node) -> void:
	half.collision_mask = collision_mask
	half.level_bounds = level_bounds
	half.start()
	if _weapons_text != "":
		half.load_weapons(_weapons_text)
	if _recorder != null:
		half.set_recorder(_recorder)


func _start_drawing() -> void:
	_start_half(client)
	_draws = true
	_clock = TracerlineViewClock.create(view_delay)
	_effects.start(find_children("*", "TracerlinePool", true, false), default_effects)
	streaks.dress(client.weapon_names(), weapons, _effects.has_model)


func _stop() -> void:
	_link.close()
	_bodies.stop()
	_effects.stop()
	streaks.multimesh.visible_instance_count = 0
	if _recorder != null:
		_recorder.finish()
		_recorder = null
	_id = 0
	_draws = false
	view_time = NAN


## Finds who drives each gun, and tells the server what each player holds.
func _sort_guns() -> void:
	_own_guns.clear()
	_bot_guns.clear()
	var held: Dictionary = {}
	for gun: TracerlineGun in get_tree().get_nodes_in_group(Scene.GUNS):
		if not Scene.share_world(self, gun) or not _can_fire(gun):
			continue
		var id: int = gun.actor.actor_id
		if id == _id:
			_own_guns.append(gun)
		elif _id == Link.SERVER and not _link.is_peer(id):
			_add_bot_gun(gun)
		held.get_or_add(id, []).append(gun)
	if not _draws and not _own_guns.is_empty():
		_start_drawing()
		_link.join_host()
	if not _own_guns.is_empty() and client.listener == null:
		client.listener = _own_guns[0].actor.eye
	for id: int in held:
		_name_in_recording(held[id][0].actor)
		if _link.has_joined(id):
			_arm(id, held[id])
	_guns_are_stale = false


## An id that comes from a path would mean nothing in the hit report.
func _name_in_recording(actor: TracerlineTarget) -> void:
	if _recorder == null:
		return
	var character: Node = Scene.character_of(actor)
	if not character.name.is_valid_int():
		_recorder.name_actor(actor.actor_id, character.name)


func _add_bot_gun(gun: TracerlineGun) -> void:
	_bot_guns.append(gun)
	_has_busy_bots = _has_busy_bots or gun.is_busy
	if not gun.became_busy.is_connected(_on_bot_became_busy):
		gun.became_busy.connect(_on_bot_became_busy)


func _can_fire(gun: TracerlineGun) -> bool:
	if not is_instance_valid(gun.actor):
		return false
	var known: PackedStringArray = server.weapon_names() if _id == Link.SERVER else client.weapon_names()
	if not known.has(gun.weapon):
		Scene.complain(gun, "no weapon is named `%s`; the session has %s" % [gun.weapon, known])
		return false
	return true


func _arm(id: int, guns: Array) -> void:
	server.give(id, guns.map(func(gun: TracerlineGun) -> String: return gun.weapon))
	if guns[0].is_alive() == _dead.has(id):
		if _dead.erase(id):
			server.respawned(id, now)
		else:
			_dead[id] = true
			server.died(id, now)


func _watch_hits() -> void:
	if server == null or show_rewinds == server.hit.is_connected(_on_hit):
		return
	if show_rewinds:
		server.hit.connect(_on_hit)
	else:
		server.hit.disconnect(_on_hit)


func _on_bot_became_busy() -> void:
	_has_busy_bots = true


func _on_joined(id: int) -> void:
	_guns_are_stale = true
	player_joined.emit(id)


func _on_left(id: int) -> void:
	_guns_are_stale = true
	_dead.erase(id)
	player_left.emit(id)


func _on_hit(hit: TracerlineEvent) -> void:
	var hitboxes: Array[Dictionary] = server.hitboxes_at(hit.target, hit.time)
	if _draws:
		_rewinds.show_hitboxes(hitboxes, hit.position)
	_link.send_rewind(hit.shooter, hitboxes, hit.position)


func _on_confirm(hit: TracerlineEvent) -> void:
	for gun: TracerlineGun in _own_guns:
		# The hit of another's shot, which a deflect has made this player's, names no weapon.
		if is_instance_valid(gun) and (gun.weapon == hit.weapon or hit.weapon == &""):
			gun.confirmed.emit(hit)
			return


func _on_refuse(shot: TracerlineEvent) -> void:
	if REFUSALS.has(shot.reason):
		Scene.complain(self, "the server refused a shot of `%s`: %s" % [shot.weapon, REFUSALS[shot.reason]])


func _on_missing_weapon(_shot: TracerlineEvent) -> void:
	Scene.complain(self, "the server has a weapon that differs from this machine's, so its shots are not drawn")
