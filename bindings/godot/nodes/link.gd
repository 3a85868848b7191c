extends Node
## Carries a session's packets in RPCs, and joins each peer once its own session is there to take them.

signal joined(id: int)
signal left(id: int)
signal rewind_came(hitboxes: Array, at: Vector3)

const SERVER: int = 1
const KNOCK_EVERY: float = 0.5
## After this many seconds with no packet, a client starts afresh. No peer may join more often, since that resets its
## rate of fire.
const PATIENCE: float = 3.0

var _server: TracerlineServer
var _client: TracerlineClient
## This machine's peer id while the link is open, or else 0.
var _id: int = 0
var _peer: MultiplayerPeer
var _time: float = 0.0
## On the server: the token that each joined peer knocked with, and when each peer last joined.
var _tokens: Dictionary = {}
var _joined_at: Dictionary = {}
## On a client. The token tells a fresh start from a repeated knock.
var _token: int = 0
var _knocked_at: float = -INF
var _heard_at: float = INF


func _init(server: TracerlineServer, client: TracerlineClient) -> void:
	_server = server
	_client = client
	server.packet.connect(_send_to_client)
	server.dropped.connect(_forget)
	client.packet.connect(_send_to_server)


## The id that this machine has now: 1 offline, and 0 while it is connecting or cut off.
func peer_id() -> int:
	var peer: MultiplayerPeer = multiplayer.multiplayer_peer
	if peer == null:
		return SERVER
	return peer.get_unique_id() if peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED else 0


func is_peer(id: int) -> bool:
	return multiplayer.has_multiplayer_peer() and multiplayer.get_peers().has(id)


func has_joined(id: int) -> bool:
	return _tokens.has(id)


func has_guests() -> bool:
	return _tokens.size() > int(has_joined(SERVER))


func is_lost() -> bool:
	return _time - _heard_at > PATIENCE


func open(id: int) -> void:
	_id = id
	_peer = multiplayer.multiplayer_peer
	_token = Time.get_ticks_usec()
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)


func close() -> void:
	if _id == 0:
		return
	if _id != SERVER and is_inside_tree() and peer_id() == _id and is_peer(SERVER):
		_part.rpc_id(SERVER)
	for id: int in _tokens.keys():
		_leave(id)
	_joined_at.clear()
	_id = 0
	_knocked_at = -INF
	_heard_at = INF
	if is_inside_tree():
		multiplayer.peer_disconnected.disconnect(_on_peer_disconnected)


func join_host() -> void:
	_join(SERVER, 0)


func poll(delta: float) -> void:
	_time += delta
	if _id == SERVER and _peer != multiplayer.multiplayer_peer:
		# Replacing the peer drops its clients with no signal.
		_peer = multiplayer.multiplayer_peer
		for id: int in _tokens.keys():
			if id != SERVER:
				_on_peer_disconnected(id)
	elif _id > SERVER and _heard_at == INF and _time >= _knocked_at + KNOCK_EVERY and is_peer(SERVER):
		_knocked_at = _time
		_knock.rpc_id(SERVER, _token)


func send_rewind(id: int, hitboxes: Array, at: Vector3) -> void:
	if id != SERVER and has_joined(id):
		_take_rewind.rpc_id(id, hitboxes, at)


func _exit_tree() -> void:
	close()


func _join(id: int, token: int) -> void:
	if _server.join(id) == OK:
		_tokens[id] = token
		_joined_at[id] = _time
		joined.emit(id)


func _leave(id: int) -> void:
	if has_joined(id):
		_server.leave(id)
		_forget(id)


func _forget(id: int) -> void:
	_tokens.erase(id)
	left.emit(id)


func _on_peer_disconnected(id: int) -> void:
	_leave(id)
	_joined_at.erase(id)


func _send_to_client(id: int, bytes: PackedByteArray) -> void:
	if id == SERVER:
		_client.receive(bytes)
	else:
		_to_client.rpc_id(id, bytes)


func _send_to_server(bytes: PackedByteArray) -> void:
	if _id == SERVER:
		_server.receive(SERVER, bytes)
	elif _id != 0:
		_to_server.rpc_id(SERVER, bytes)


func _is_from_server() -> bool:
	return _id > SERVER and multiplayer.get_remote_sender_id() == SERVER


@rpc("any_peer", "reliable")
func _knock(token: int) -> void:
	var id: int = multiplayer.get_remote_sender_id()
	if _id == SERVER and _tokens.get(id) != token and _time >= _joined_at.get(id, -INF) + PATIENCE:
		_leave(id)
		_join(id, token)


@rpc("any_peer", "reliable")
func _part() -> void:
	_leave(multiplayer.get_remote_sender_id())


@rpc("any_peer", "unreliable")
func _to_server(bytes: PackedByteArray) -> void:
	if _id == SERVER:
		_server.receive(multiplayer.get_remote_sender_id(), bytes)


# Not "authority": a game may give a whole scene's authority to another peer.
@rpc("any_peer", "unreliable")
func _to_client(bytes: PackedByteArray) -> void:
	if _is_from_server() and _client.receive(bytes) == OK and _client.actor_id() == _id:
		_heard_at = _time


@rpc("any_peer", "reliable")
func _take_rewind(hitboxes: Array, at: Vector3) -> void:
	if _is_from_server():
		rewind_came.emit(hitboxes, at)
