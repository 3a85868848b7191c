extends Node3D
## Plays offline, or with `-- --host` or `-- --client` over ENet. `--address=`, `--port=` and `--bots=` say more.
## A host with `--dedicated` has no player of its own.

const PLAYER: PackedScene = preload("player.tscn")
const RING: float = 9.0
const PUSH_PER_DAMAGE: float = 0.3

var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()

var _seats: int = 0

@onready var session: TracerlineSession = $Session


func _enter_tree() -> void:
	get_tree().physics_interpolation = true


func _ready() -> void:
	$Spawner.spawn_function = _make_player
	session.client.confirm.connect(_on_confirm)
	session.server.strike.connect(_on_strike)
	if not _connect():
		return
	for crate: RigidBody3D in $Level/Crates.get_children():
		crate.freeze = not multiplayer.is_server()
	if not multiplayer.is_server():
		return
	multiplayer.peer_connected.connect(_seat)
	multiplayer.peer_disconnected.connect(func(id: int) -> void: $Players.get_node(str(id)).queue_free())
	if not _has_flag("dedicated"):
		_seat(1)
	for bot: int in _option("bots", "3").to_int():
		_seat("Bot%d" % bot)


func _process(delta: float) -> void:
	var me: Node = $Players.get_node_or_null(str(multiplayer.get_unique_id()))
	$Hud/Health.text = "" if me == null else "%d" % maxf(me.combat.health, 0.0)
	$Hud/Crosshair.modulate = $Hud/Crosshair.modulate.lerp(Color.WHITE, minf(6.0 * delta, 1.0))


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and event.physical_keycode == KEY_R:
		session.show_rewinds = not session.show_rewinds


## Returns whether the game can go on.
func _connect() -> bool:
	var joins: bool = _has_flag("client")
	if not joins and not _has_flag("host") and not _has_flag("dedicated"):
		return true
	var address: String = _option("address", "127.0.0.1")
	var port: int = _option("port", "5000").to_int()
	if not joins:
		peer.set_bind_ip(address)
	if (peer.create_client(address, port) if joins else peer.create_server(port)) != OK:
		_stop("cannot open %s:%d" % [address, port], 2)
		return false
	multiplayer.multiplayer_peer = peer
	multiplayer.connection_failed.connect(_stop.bind("nobody hosts at %s:%d" % [address, port], 2))
	multiplayer.server_disconnected.connect(_stop.bind("the host has left", 0))
	return true


func _has_flag(key: String) -> bool:
	return "--" + key in OS.get_cmdline_user_args()


func _option(key: String, otherwise: String) -> String:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % key):
			return argument.get_slice("=", 1)
	return otherwise


func _stop(reason: String, status: int) -> void:
	print(reason)
	process_mode = Node.PROCESS_MODE_DISABLED
	get_tree().quit(status)


func _seat(who: Variant) -> void:
	$Spawner.spawn([str(who), _seats])
	_seats += 1


func _make_player(name_and_seat: Array) -> Node:
	var player: Node3D = PLAYER.instantiate()
	player.name = name_and_seat[0]
	# The golden angle spreads any number of seats round the ring.
	player.rotation.y = 2.4 * name_and_seat[1]
	player.position = player.basis.z * RING
	return player


func _on_confirm(hit: TracerlineEvent) -> void:
	$Hud/Crosshair.modulate = Color.RED if hit.zone == &"head" else Color.ORANGE


func _on_strike(strike: TracerlineEvent) -> void:
	var crate: RigidBody3D = strike.collider as RigidBody3D
	if crate != null:
		crate.apply_impulse(-strike.normal * strike.damage * PUSH_PER_DAMAGE, strike.position - crate.global_position)
