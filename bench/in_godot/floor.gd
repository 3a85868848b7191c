extends "scheme.gd"
## Only what a networked scheme must ask of the engine. It flies no bullet, reads no bone and finds no hit.
##
## Each side casts one ray for each shot, at the level, and sends in every other tick.

## About what we send to a client.
const BYTES_A_SHOT: int = 15
const LONGEST_PACKET: int = 1200

var _space: PhysicsDirectSpaceState3D
var _query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.new()
var _packet: PackedByteArray = []
var _unsent_shots: int = 0


func _ready() -> void:
	_space = get_world_3d().direct_space_state
	_query.collision_mask = LEVEL


func _physics_process(_delta: float) -> void:
	var reach: float = battle.speed * battle.lifetime
	var origins: PackedVector3Array = battle.origins
	var directions: PackedVector3Array = battle.directions
	var first: int = battle.first_shot[battle.tick]
	var end: int = battle.first_shot[battle.tick + 1]
	for shot: int in range(first, end):
		_query.from = origins[shot]
		_query.to = origins[shot] + directions[shot] * reach
		_space.intersect_ray(_query)
	_unsent_shots += end - first
	if battle.tick % 2 == 0:
		_send(BYTES_A_SHOT * (_unsent_shots if is_server else 1))
		_unsent_shots = 0


func _send(bytes: int) -> void:
	if multiplayer.get_peers().is_empty():
		return
	for sent: int in range(0, bytes, LONGEST_PACKET):
		_packet.resize(mini(bytes - sent, LONGEST_PACKET))
		_take.rpc(_packet)


@rpc("any_peer", "unreliable")
func _take(_bytes: PackedByteArray) -> void:
	hits += 1
