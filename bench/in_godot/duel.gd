extends SceneTree
## Measures `kept`. A client shoots at figures that dodge, and tests each shot against the skeletons that it drew.

const Anatomy := preload("res://addons/tracerline/nodes/anatomy.gd")
const LatePeer := preload("late_peer.gd")
const Options := preload("options.gd")
const Runner := preload("runner.gd")

const EYE: Vector3 = Vector3(0, 1.6, 0)
const FRAMES_A_SHOT: int = 2
## Frames before the first shot, and after the last.
const SETTLE: int = 150

var _peer: LatePeer = LatePeer.new()
var _session: TracerlineSession = TracerlineSession.new()
var _gun: TracerlineGun = TracerlineGun.new()
var _camera: Camera3D = Camera3D.new()
var _runners: Array[Runner] = []
var _limbs: Array[TracerlineLimb]
var _random: RandomNumberGenerator = RandomNumberGenerator.new()
var _frames: int = 0
var _shots: int = Options.text("shots").to_int()
## The number of the shot of this frame, or -1.
var _fired: int = -1
## A target and a zone for each shot's number: by this screen's own test, and by the server.
var _shown: Dictionary = {}
var _confirmed: Dictionary = {}


class BetweenFrames:
	extends Node
	## Input is handled when the engine's interpolated transforms are just those that it has drawn.
	signal came

	func _process(_delta: float) -> void:
		Input.parse_input_event(InputEventAction.new())

	func _input(_event: InputEvent) -> void:
		came.emit()


func _initialize() -> void:
	physics_interpolation = true
	_random.seed = 16
	var port: int = Options.text("port").to_int()
	var own_port: int = _peer.open(port)
	get_multiplayer().multiplayer_peer = _peer
	var weapon: TracerlineWeapon = TracerlineWeapon.new()
	weapon.speed = 0.0
	weapon.rate = 6000
	_session.name = "Session"
	_session.weapons = [weapon]
	_session.claims = Options.text("claims") == "1"
	root.add_child(_session)
	for index: int in 8:
		_runners.append(Runner.new(index, Options.text("drawing"), port == 0))
		root.add_child(_runners[index])
	_limbs = Anatomy.for_humanoid(_runners[0].figure)
	if port == 0:
		get_multiplayer().peer_connected.connect(_seat)
		print("=", own_port)
		return
	_seat(_peer.get_unique_id())
	_camera.position = Vector3(0.7, 1.9, 2.8)
	_camera.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	root.add_child(_camera)
	var between: BetweenFrames = BetweenFrames.new()
	between.came.connect(_after_frame)
	root.add_child(between)
	_session.client.muzzle.connect(func(shot: TracerlineEvent) -> void: _fired = shot.shot)
	_gun.confirmed.connect(func(hit: TracerlineEvent) -> void: _confirmed[hit.shot] = [hit.target, hit.zone])


func _process(delta: float) -> bool:
	_peer.time += delta
	return false


func _seat(id: int) -> void:
	var shooter: TracerlineTarget = TracerlineTarget.new()
	shooter.actor_id = id
	_gun.position = EYE
	shooter.add_child(_gun)
	root.add_child(shooter)


func _after_frame() -> void:
	_frames += 1
	if _fired >= 0:
		var seen: Array = _first_hit(_gun.aim.origin, _gun.aim.direction.normalized())
		if not seen.is_empty():
			_shown[_fired] = seen
		_fired = -1
	if _frames == 2 * SETTLE + _shots * FRAMES_A_SHOT:
		_report()
	elif _frames > SETTLE and _frames <= SETTLE + _shots * FRAMES_A_SHOT and _frames % FRAMES_A_SHOT == 0:
		# As a player does, it aims at the last frame, and with some error.
		var limb: int = _random.randi_range(0, _limbs.size() - 1) if _random.randf() < 0.7 else 0
		var error: Vector3 = Vector3(_random.randfn(), _random.randfn(), _random.randfn()) * 0.07
		_camera.look_at(_drawn(_runners[_random.randi_range(0, 7)], _limbs[limb]).origin + error)
		_gun.pull()


func _report() -> void:
	var counts: Dictionary = {"shown": _shown.size(), "kept": 0, "heads_shown": 0, "heads_kept": 0, "unseen": 0}
	for shot: int in _shown:
		var is_kept: int = int(_confirmed.get(shot, []) == _shown[shot])
		counts["kept"] += is_kept
		if _shown[shot][1] == &"head":
			counts["heads_shown"] += 1
			counts["heads_kept"] += is_kept
	for shot: int in _confirmed:
		counts["unseen"] += int(not _shown.has(shot))
	print("=", JSON.stringify(counts))


func _drawn(runner: Runner, limb: TracerlineLimb) -> Transform3D:
	var bone: Transform3D = runner.figure.get_bone_global_pose(runner.figure.find_bone(limb.bone))
	return runner.figure.get_global_transform_interpolated() * bone * limb.offset


## The target and the zone that a ray meets first; empty if it meets none.
func _first_hit(origin: Vector3, direction: Vector3) -> Array:
	var first: Array = []
	var nearest: float = INF
	for runner: Runner in _runners:
		if (runner.position + Vector3.UP - origin).cross(direction).length() > 2.0:
			continue
		for limb: TracerlineLimb in _limbs:
			var into: Transform3D = _drawn(runner, limb).affine_inverse()
			var half: float = limb.shape.height / 2.0 - limb.shape.radius if limb.shape is CapsuleShape3D else 0.0
			var distance: float = _enter_capsule(into * origin, into.basis * direction, half, limb.shape.radius)
			if distance < nearest:
				nearest = distance
				first = [runner.actor.actor_id, limb.zone]
	return first


## How far a ray goes to a capsule that lies along Y.
func _enter_capsule(origin: Vector3, direction: Vector3, half: float, radius: float) -> float:
	var flat: Vector3 = Vector3(1, 0, 1)
	var side: float = _enter_ball(origin * flat, direction * flat, radius)
	if side < INF and absf(origin.y + direction.y * side) <= half:
		return side
	var end: Vector3 = Vector3.UP * half
	return minf(_enter_ball(origin - end, direction, radius), _enter_ball(origin + end, direction, radius))


func _enter_ball(origin: Vector3, direction: Vector3, radius: float) -> float:
	var nearest: float = -origin.dot(direction) / direction.length_squared()
	var depth: float = radius * radius - (origin + direction * nearest).length_squared()
	return nearest - sqrt(depth / direction.length_squared()) if depth >= 0.0 and nearest > 0.0 else INF
