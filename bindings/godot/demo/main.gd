extends Node3D
## Hosts a match, or with `-- --client` joins one. `--address=` and `--port=` say where.
## Hold the mouse button to fire. With no window, the player fires at another by itself.

const Players := preload("res://players.gd")
const Shots := preload("res://shots.gd")
const CAMERA_OFFSET: Vector3 = Vector3(1.2, 2.4, 3.5)
const MARK_SECONDS: float = 0.4
const MARK_COLOURS: Dictionary = {&"blood": Color.RED, &"shatter": Color.CYAN}

var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
var _mark_mesh: SphereMesh = SphereMesh.new()
var _now: float = 0.0
var _view_time: float = NAN
var _under_crosshair: Vector3 = Vector3.ZERO

@onready var players: Players = $Players
@onready var shots: Shots = $Shots
@onready var camera: Camera3D = $Camera


func _ready() -> void:
	var address: String = _option("address", "127.0.0.1")
	var port: int = _option("port", "5000").to_int()
	var joins: bool = "--client" in OS.get_cmdline_user_args()
	if not joins:
		peer.set_bind_ip(address)
	if (peer.create_client(address, port) if joins else peer.create_server(port)) != OK:
		_stop("cannot open %s:%d" % [address, port], 2)
		return
	multiplayer.multiplayer_peer = peer
	multiplayer.server_relay = false
	multiplayer.connection_failed.connect(_stop.bind("nobody hosts at %s:%d" % [address, port], 2))
	multiplayer.server_disconnected.connect(_stop.bind("the host has left", 0))
	shots.server.hit.connect(_on_hit)
	shots.client.impact.connect(_on_impact)
	if not joins:
		multiplayer.peer_connected.connect(_on_joined)
		multiplayer.peer_disconnected.connect(_on_left)
		_on_joined(Shots.HOST)


func _physics_process(delta: float) -> void:
	if multiplayer.is_server():
		_now += delta
		players.move_and_send(_now)
		shots.tick_server(_now)
		_view_time = _now
	if not is_nan(_view_time):
		shots.tick_client(_view_time)
		_under_crosshair = _pick()


func _process(_delta: float) -> void:
	if not multiplayer.is_server():
		_view_time = players.clock.advance(Time.get_ticks_usec() / 1e6)
		if players.clock.jumped:
			shots.client.jump_to(_view_time)
		if not is_nan(_view_time):
			players.show_at(_view_time)
	var me: TracerlineTarget = players.find(multiplayer.get_unique_id())
	if me == null:
		return
	camera.global_transform = me.global_transform.translated_local(CAMERA_OFFSET)
	var firing: bool = Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)
	var point: Vector3 = _under_crosshair
	if DisplayServer.get_name() == "headless":
		for other: TracerlineTarget in players.get_children():
			if other != me:
				firing = true
				point = other.position + Vector3.UP
	shots.draw(_view_time, firing, me.eye.global_position, point - me.eye.global_position)


## The camera is behind the shoulder, so the eye aims at what is under the mouse.
func _pick() -> Vector3:
	var mouse: Vector2 = get_viewport().get_mouse_position()
	var far: Vector3 = camera.project_position(mouse, 200.0)
	var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(camera.position, far)
	query.collide_with_areas = true
	return get_world_3d().direct_space_state.intersect_ray(query).get("position", far)


func _option(key: String, otherwise: String) -> String:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % key):
			return argument.get_slice("=", 1)
	return otherwise


func _stop(reason: String, status: int) -> void:
	print(reason)
	process_mode = Node.PROCESS_MODE_DISABLED
	get_tree().quit(status)


func _on_joined(id: int) -> void:
	players.seat(id)
	shots.join(id)


func _on_left(id: int) -> void:
	players.unseat(id)
	shots.server.leave(id)


## Only the server gets this. A game takes health here.
func _on_hit(hit: TracerlineEvent) -> void:
	print("%d hits %d in the %s for %.0f" % [hit.shooter, hit.target, hit.zone, hit.damage])


func _on_impact(impact: TracerlineEvent) -> void:
	var paint: StandardMaterial3D = StandardMaterial3D.new()
	paint.albedo_color = MARK_COLOURS.get(impact.cue, Color.WHEAT)
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var mark: MeshInstance3D = MeshInstance3D.new()
	mark.mesh = _mark_mesh
	mark.material_override = paint
	mark.scale = Vector3.ONE * 0.12
	mark.position = impact.position
	add_child(mark)
	mark.create_tween().tween_callback(mark.queue_free).set_delay(MARK_SECONDS)
