@tool
class_name TracerlineGun
extends Node3D
## Fires a weapon for a character. Put it at the muzzle, with -Z along the barrel.
##
## It fires on its player's own machine, and for a bot on the server; elsewhere the trigger does nothing. Shots start at
## the actor's eye and go to what the camera's crosshair is on, so a third-person camera needs no more than a first.

## On the machine that fired: spend ammunition and kick the view here.
signal fired(shots: int)
## On the player's machine: the server found that a pellet did damage.
signal confirmed(hit: TracerlineEvent)
## For the session: [member is_busy] has been set.
signal became_busy

const Scene := preload("scene.gd")

const NO_ACTOR: String = "it has no TracerlineActor to fire for: add one to the character"
## How far the crosshair looks, in metres.
const FAR: float = 2000.0
## A camera that is this near to the eye is the eye.
const FIRST_PERSON: float = 0.3

## Its name among the session's weapons. A player may fire the weapons of the guns that it has on the server.
@export var weapon: StringName = &"rifle":
	set(value):
		if value != weapon:
			weapon = value
			Scene.review_guns(self)
## The input action that holds the trigger. Without one, set [member trigger_down] or call [method pull].
@export var action: StringName = &"":
	set(value):
		action = value
		update_configuration_warnings()
## Whether it goes on firing while the trigger is held.
@export var automatic: bool = true
## By default, the character's own.
@export var actor: TracerlineTarget
## By default, the current one.
@export var camera: Camera3D

## Whether the trigger is held.
var trigger_down: bool = false:
	set(value):
		trigger_down = value
		is_busy = is_busy or value
## A point to aim at in place of the crosshair. Without one, a bot fires along the barrel.
var aim_point: Vector3 = Vector3.INF
## The rest of each shot, such as its style, fuse or lock. A player's `steered` shots follow the crosshair.
var aim: TracerlineFire
## Its trigger has been touched since it was last driven.
var is_busy: bool = false:
	set(value):
		var is_news: bool = value and not is_busy
		is_busy = value
		if is_news:
			became_busy.emit()

var _was_down: bool = false
var _is_pulled: bool = false
var _detonates: bool = false


func _init() -> void:
	if not Engine.is_editor_hint():
		aim = TracerlineFire.new()


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(Scene.GUNS)
			_attach.call_deferred()
		NOTIFICATION_EXIT_TREE:
			remove_from_group(Scene.GUNS)
			Scene.review_guns(self)
		NOTIFICATION_VISIBILITY_CHANGED:
			if is_instance_valid(actor) and is_visible_in_tree():
				actor.muzzle = self


func _get_configuration_warnings() -> PackedStringArray:
	var faults: PackedStringArray = []
	# A gun that is a scene of its own finds its actor later.
	if actor == null and owner is PhysicsBody3D and Scene.find_near(self, "TracerlineTarget") == null:
		faults.append(NO_ACTOR)
	if action != &"" and not ProjectSettings.has_setting("input/" + action):
		faults.append("the project's input map has no action `%s`" % action)
	return faults


## Fires once, in this frame or tick, unless that is too early for the weapon.
func pull() -> void:
	_is_pulled = true
	is_busy = true


## Bursts this gun's shots that are in flight, if its weapon is `remote`.
func detonate() -> void:
	_detonates = true
	is_busy = true


func is_alive() -> bool:
	return is_instance_valid(actor) and (actor is not TracerlineActor or actor.alive)


## The session calls this in each frame, on its player's machine. It returns the number of shots.
func drive_player(client: TracerlineClient, view_time: float) -> int:
	if (_detonates or aim.steered) and is_alive() and is_inside_tree():
		_command(client, view_time)
	_detonates = false
	var down: bool = (trigger_down or (action != &"" and Input.is_action_pressed(action))) and is_alive()
	if not _take_aim(down, view_time, client):
		return 0
	return _count(client.trigger(down, aim) if automatic and not _is_pulled else client.fire(aim))


## The session calls this in each tick, on the server, while it is busy.
func drive_bot(server: TracerlineServer, now: float) -> void:
	var down: bool = trigger_down and is_alive()
	is_busy = trigger_down
	if _detonates and is_alive():
		for flying: TracerlineEvent in server.projectiles(now):
			if flying.shooter == actor.actor_id and flying.owner == _credited() and flying.weapon == weapon:
				server.change(flying.shooter, flying.shot, flying.pellet, now, TracerlineChange.burst())
	_detonates = false
	if _take_aim(down, now, null):
		var id: int = actor.actor_id
		_count(server.trigger(id, down, aim) if automatic and not _is_pulled else server.fire(id, aim))


func _credited() -> int:
	return actor.actor_id if aim.owner == -1 else aim.owner


func _command(client: TracerlineClient, view_time: float) -> void:
	var shots: PackedInt64Array = client.own_shots(weapon)
	if shots.is_empty():
		return
	var point: Vector3 = Vector3.ZERO if _detonates else _point(client, true)
	for shot: int in shots:
		if _detonates:
			client.detonate(shot, view_time)
		else:
			client.steer(shot, point)


func _attach() -> void:
	if not is_inside_tree():
		return
	if not is_instance_valid(actor):
		actor = Scene.find_near(self, "TracerlineTarget")
	if actor == null:
		Scene.complain(self, NO_ACTOR)
		return
	if action != &"" and not InputMap.has_action(action):
		Scene.complain(self, "the input map has no action `%s`" % action)
		action = &""
	if not get_tree().has_group(Scene.SESSIONS):
		Scene.complain(self, "it cannot fire until the scene has a TracerlineSession")
	if actor.eye == null:
		actor.eye = self
	if is_visible_in_tree():
		actor.muzzle = self
	Scene.review_guns(self)


## Returns whether there is anything to tell the shooter.
func _take_aim(down: bool, time: float, client: TracerlineClient) -> bool:
	_is_pulled = _is_pulled and is_alive()
	var fires: bool = _is_pulled or (down and (automatic or not _was_down))
	var lets_go: bool = automatic and _was_down and not down
	_was_down = down
	if not is_inside_tree() or not (fires or lets_go):
		return false
	aim.weapon = weapon
	aim.time = time
	if fires:
		_point(client)
	return true


## Sets the aim's origin and direction. It returns the point that is aimed at, which may be far off unless `is_wanted`.
func _point(client: TracerlineClient, is_wanted: bool = false) -> Vector3:
	aim.origin = actor.eye.global_position if is_instance_valid(actor.eye) else actor.global_position
	aim.direction = -global_basis.z
	var point: Vector3 = aim_point
	var lens: Camera3D = camera if is_instance_valid(camera) else get_viewport().get_camera_3d()
	if not point.is_finite() and client != null and lens != null:
		var view: Transform3D = lens.get_camera_transform()
		var ahead: Vector3 = -view.basis.z
		aim.direction = ahead
		var is_first_person: bool = view.origin.distance_to(aim.origin) < FIRST_PERSON
		if is_first_person:
			aim.origin = view.origin
		if is_wanted or not is_first_person:
			# What lies between the camera and the character is behind the gun.
			var beside_eye: Vector3 = view.origin + ahead * maxf((aim.origin - view.origin).dot(ahead), 0.0)
			point = client.pick(beside_eye, beside_eye + ahead * FAR, actor.actor_id)
	if not point.is_finite() or point.is_equal_approx(aim.origin):
		return aim.origin + aim.direction * FAR
	aim.direction = point - aim.origin
	return point


func _count(shots: int) -> int:
	_is_pulled = false
	if shots > 0:
		fired.emit(shots)
	return shots
