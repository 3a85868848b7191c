extends Node
## Everything that a game needs to carry Tracerline over Godot's own multiplayer.

const HOST: int = 1

@onready var server: TracerlineServer = $Server
@onready var client: TracerlineClient = $Client
@onready var tracers: MultiMeshInstance3D = $Tracers


func _ready() -> void:
	server.packet.connect(_on_server_packet)
	client.packet.connect(_on_client_packet)


## On the server, for each peer and for the host itself.
func join(peer: int) -> void:
	server.join(peer)
	server.give(peer, ["rifle"])


## On the server, in each physics step that sends poses, once the players have moved.
func tick_server(now: float) -> void:
	server.record(now)
	server.step(now)
	server.send()


## On every machine that shows the match, in each physics step.
func tick_client(view_time: float) -> void:
	client.trace(view_time)
	client.send()


## On every machine that shows the match, in each frame, once the players are where they are drawn.
func draw(view_time: float, firing: bool, eye: Vector3, direction: Vector3) -> void:
	client.trigger(firing, TracerlineFire.create(&"rifle", view_time, eye, direction))
	client.update(view_time)
	client.draw(tracers.multimesh)


func _on_server_packet(peer: int, bytes: PackedByteArray) -> void:
	_to_client.rpc_id(peer, bytes)


func _on_client_packet(bytes: PackedByteArray) -> void:
	_to_server.rpc_id(HOST, bytes)


@rpc("authority", "call_local", "unreliable")
func _to_client(bytes: PackedByteArray) -> void:
	client.receive(bytes)


@rpc("any_peer", "call_local", "unreliable")
func _to_server(bytes: PackedByteArray) -> void:
	if multiplayer.is_server():
		server.receive(multiplayer.get_remote_sender_id(), bytes)
