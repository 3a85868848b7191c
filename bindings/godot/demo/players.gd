extends Node3D
## The game's own movement: players strafe by themselves, and clients draw them between snapshots.

const PLAYER: PackedScene = preload("res://player.tscn")
const INTERPOLATION: float = 0.1
const SNAPSHOTS_KEPT: int = 64

var clock: TracerlineViewClock = TracerlineViewClock.create(INTERPOLATION)
var _seats: Dictionary = {}
## Each is a time, and every player's position by id.
var _snapshots: Array[Array] = []


func find(id: int) -> TracerlineTarget:
	return get_node_or_null(str(id))


func seat(id: int) -> void:
	var free: int = 0
	while free in _seats.values():
		free += 1
	_seats[id] = free


func unseat(id: int) -> void:
	_seats.erase(id)


## On the server.
func move_and_send(now: float) -> void:
	var positions: Dictionary = {}
	for id: int in _seats:
		var place: int = _seats[id]
		var side: float = 1.0 if place % 2 == 0 else -1.0
		positions[id] = Vector3(4.0 * sin(now + 2.0 * place), 0.0, side * (6.0 + 0.5 * place))
	_place(positions, positions, 0.0)
	_take_snapshot.rpc(now, positions)


## On a client. The server interpolates its records in just this way.
func show_at(view_time: float) -> void:
	var next: int = 0
	while next < _snapshots.size() - 1 and _snapshots[next][0] < view_time:
		next += 1
	var before: Array = _snapshots[maxi(next - 1, 0)]
	var after: Array = _snapshots[next]
	var share: float = 1.0 if next == 0 else inverse_lerp(before[0], after[0], view_time)
	_place(before[1], after[1], share)


func _place(before: Dictionary, after: Dictionary, share: float) -> void:
	for player: TracerlineTarget in get_children():
		if not after.has(player.actor_id):
			player.free()
	for id: int in after:
		var player: TracerlineTarget = find(id)
		if player == null:
			player = PLAYER.instantiate()
			player.name = str(id)
			player.actor_id = id
			add_child(player)
		player.position = before.get(id, after[id]).lerp(after[id], share)
		player.rotation.y = 0.0 if player.position.z > 0.0 else PI


@rpc("authority", "unreliable_ordered")
func _take_snapshot(time: float, positions: Dictionary) -> void:
	clock.observe(Time.get_ticks_usec() / 1e6, time)
	_snapshots.append([time, positions])
	if _snapshots.size() > SNAPSHOTS_KEPT:
		_snapshots.pop_front()
