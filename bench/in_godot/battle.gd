extends Node3D
## The scene that every scheme runs in: a level, 64 animated figures, and a script of shots. All follow from the tick.

const Anatomy := preload("res://addons/tracerline/nodes/anatomy.gd")
const Figure := preload("res://addons/tracerline/demo/figure.gd")
const Options := preload("options.gd")

const PLAYERS: int = 64
const TICK: float = 1.0 / 60.0
const BOUNDS: AABB = AABB(Vector3(-62, -1, -62), Vector3(124, 8, 124))
const CELL: float = 14.0
const EYE: Vector3 = Vector3(0, 1.6, 0)
## Shots start this far from the eye, which is clear of the shooter's own hitboxes, so that no rival need exclude them.
const BARREL: float = 0.85
const DAMAGE: float = 10.0
const RIFLE_SHOTS_A_SECOND: float = 640.0
## How long a slow bullet flies here, on average. It turns a number of bullets into a rate of fire.
const MEAN_FLIGHT: float = 1.2

var speed: float
var lifetime: float
var figures: Array[Skeleton3D] = []
var limbs: Array[TracerlineLimb]
var tick: int = 0
## The shots of tick `t` are those from `first_shot[t]` up to `first_shot[t + 1]`. Shooters take turns.
var first_shot: PackedInt32Array = [0]
var origins: PackedVector3Array = []
var directions: PackedVector3Array = []
var health: PackedFloat64Array = []

var _is_frozen: bool
var _crates: Array[AnimatableBody3D] = []


## A load is "rifle", or a number of slow bullets.
func _init(load_name: String, ticks: int, crates: int, is_frozen: bool) -> void:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 16
	_is_frozen = is_frozen
	speed = 900.0 if load_name == "rifle" else 30.0
	lifetime = 0.2 if load_name == "rifle" else 2.0
	health.resize(PLAYERS)
	_build_level(random)
	for index: int in PLAYERS:
		figures.append(Figure.new())
		figures[index].pace = 1.0
		figures[index].transform = place(index, 0)
		add_child(figures[index])
	limbs = Anatomy.for_humanoid(figures[0])
	for index: int in crates:
		_crates.append(_add_box(AnimatableBody3D.new(), Vector3.ZERO, Vector3.ONE))
		if Options.has("hulls"):
			_crates[index].get_child(0).shape = _wedge()
	_write_script(random, RIFLE_SHOTS_A_SECOND if load_name == "rifle" else load_name.to_int() / MEAN_FLIGHT, ticks)


func _ready() -> void:
	for index: int in PLAYERS:
		figures[index].tree.advance(0.0)
		figures[index].tree.advance(0.011 * index)
		figures[index].tree.active = not _is_frozen


func _physics_process(_delta: float) -> void:
	tick += 1
	if _is_frozen:
		return
	for index: int in PLAYERS:
		figures[index].transform = place(index, tick)
	for index: int in _crates.size():
		var angle: float = 0.5 * tick * TICK + index
		var at: Vector3 = _middle(3 * index) + Vector3(6.0 * cos(angle), 1.0, 6.0 * sin(angle))
		_crates[index].transform = Transform3D(Basis(Vector3.UP, angle), at)


## Each runs round the middle of its own cell, at 5 m/s.
func place(index: int, at_tick: int) -> Transform3D:
	var turn: Basis = Basis(Vector3.UP, index + (0.0 if _is_frozen else 1.25 * at_tick * TICK))
	return Transform3D(turn, _middle(index) + turn.x * 4.0)


func _middle(index: int) -> Vector3:
	return Vector3(index % 8 - 3.5, 0.0, floorf(index / 8.0) - 3.5) * CELL


func _build_level(random: RandomNumberGenerator) -> void:
	_add_box(StaticBody3D.new(), Vector3(0, -0.5, 0), Vector3(124, 1, 124))
	for side: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		_add_box(StaticBody3D.new(), side * 61.0 + Vector3.UP * 3.0, Vector3(122, 6, 122) - side.abs() * 121.0)
	# Cover stands in the middle and at the corner of each cell, where nobody runs.
	for index: int in PLAYERS:
		for offset: Vector3 in [Vector3.ZERO, Vector3(0.5, 0, 0.5) * CELL]:
			var size: Vector3 = Vector3(
				random.randf_range(0.5, 2), random.randf_range(0.8, 4), random.randf_range(0.5, 2)
			)
			_add_box(StaticBody3D.new(), _middle(index) + offset + Vector3.UP * size.y / 2.0, size)


func _add_box(body: StaticBody3D, at: Vector3, size: Vector3) -> StaticBody3D:
	var collision: CollisionShape3D = CollisionShape3D.new()
	collision.shape = BoxShape3D.new()
	collision.shape.size = size
	body.add_child(collision)
	body.name = "Box%d" % get_child_count()
	body.position = at
	add_child(body)
	return body


## Half of a crate. No mover can have this shape, so flights that cross it are traced again.
func _wedge() -> ConvexPolygonShape3D:
	var hull: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
	hull.points = Array(BoxMesh.new().get_faces()).filter(func(at: Vector3) -> bool: return at.x < 0 or at.y < 0)
	return hull


## Each shot is aimed, with some error, at where another player will be.
func _write_script(random: RandomNumberGenerator, shots_a_second: float, ticks: int) -> void:
	for at_tick: int in ticks + 1:
		while origins.size() < at_tick * TICK * shots_a_second:
			var shooter: int = origins.size() % PLAYERS
			var victim: int = (shooter + random.randi_range(1, PLAYERS - 1)) % PLAYERS
			var eye: Vector3 = place(shooter, at_tick) * EYE
			var flight: float = eye.distance_to(place(victim, at_tick).origin) / speed
			var error: Vector3 = Vector3(random.randfn(0, 0.3), random.randfn(0, 0.4), random.randfn(0, 0.3))
			var point: Vector3 = place(victim, at_tick + roundi(flight / TICK)).origin + Vector3.UP * 1.1 + error
			directions.append(eye.direction_to(point))
			origins.append((eye + directions[-1] * BARREL).snappedf(0.005))
		first_shot.append(origins.size())
