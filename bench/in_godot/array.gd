extends "rival.gd"
## Bullets in packed arrays, with one ray each in a tick. A client draws them with a MultiMesh.

const FLOATS: int = 12

var _count: int = 0
var _positions: PackedVector3Array = []
var _steps: PackedVector3Array = []
var _ends: PackedInt32Array = []
var _shots: PackedInt32Array = []
var _buffer: PackedFloat32Array = []
var _multimesh: MultiMesh = MultiMesh.new()


func _ready() -> void:
	super()
	if not is_server:
		var drawn: MultiMeshInstance3D = MultiMeshInstance3D.new()
		_multimesh.transform_format = MultiMesh.TRANSFORM_3D
		_multimesh.mesh = mesh
		_multimesh.custom_aabb = Battle.BOUNDS
		drawn.multimesh = _multimesh
		add_child(drawn)


func _physics_process(_delta: float) -> void:
	pose_hitboxes()
	var tick: int = battle.tick
	var draws: bool = not is_server
	var index: int = 0
	while index < _count:
		var from: Vector3 = _positions[index]
		var to: Vector3 = from + _steps[index]
		query.from = from
		query.to = to
		var hit: Dictionary = space.intersect_ray(query)
		if hit or _ends[index] <= tick:
			if hit:
				land(_shots[index], hit)
			_remove(index)
			continue
		_positions[index] = to
		if draws:
			# Its basis was written when it was fired.
			var row: int = index * FLOATS
			_buffer[row + 3] = to.x
			_buffer[row + 7] = to.y
			_buffer[row + 11] = to.z
		index += 1
	for shot: int in range(battle.first_shot[tick], battle.first_shot[tick + 1]):
		_add(shot, tick)
	if draws and _count > 0:
		_multimesh.visible_instance_count = _count
		_multimesh.buffer = _buffer


func in_flight() -> int:
	return _count


func _add(shot: int, tick: int) -> void:
	if _count == _positions.size():
		_grow(maxi(64, 2 * _count))
	var at: Vector3 = battle.origins[shot]
	_positions[_count] = at
	_steps[_count] = battle.directions[shot] * step_length
	_ends[_count] = tick + ticks_to_live
	_shots[_count] = shot
	if not is_server:
		var turn: Basis = Basis.looking_at(battle.directions[shot])
		for axis: int in 3:
			var row: int = _count * FLOATS + 4 * axis
			_buffer[row] = turn.x[axis]
			_buffer[row + 1] = turn.y[axis]
			_buffer[row + 2] = turn.z[axis]
			_buffer[row + 3] = at[axis]
	_count += 1


func _remove(index: int) -> void:
	_count -= 1
	_positions[index] = _positions[_count]
	_steps[index] = _steps[_count]
	_ends[index] = _ends[_count]
	_shots[index] = _shots[_count]
	if not is_server:
		for offset: int in FLOATS:
			_buffer[index * FLOATS + offset] = _buffer[_count * FLOATS + offset]


func _grow(room: int) -> void:
	_positions.resize(room)
	_steps.resize(room)
	_ends.resize(room)
	_shots.resize(room)
	if not is_server:
		_buffer.resize(room * FLOATS)
		_multimesh.instance_count = room
