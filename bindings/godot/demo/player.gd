extends CharacterBody3D
## A character as any Godot multiplayer game has it: its owner moves it, and a synchronizer tells the others.

const SPEED: float = 5.0
const JUMP: float = 5.0
const GRAVITY: float = 14.0
const TURN_PER_PIXEL: float = 0.003
const RESPAWN_SECONDS: float = 2.0

## Bots, and players with no window, strafe and fire at whoever is nearest.
var _is_automatic: bool
var _home: Vector3
var _age: float = 0.0
var _dead_for: float = 0.0

@onready var actor: TracerlineActor = $Actor
@onready var combat: Node = $Combat
@onready var rifle: TracerlineGun = $Rifle


func _enter_tree() -> void:
	if name.is_valid_int():
		$Movement.set_multiplayer_authority(name.to_int())


func _ready() -> void:
	var is_mine: bool = name == str(multiplayer.get_unique_id())
	_is_automatic = not name.is_valid_int() or DisplayServer.get_name() == "headless"
	_home = position
	$Arm/Camera.current = is_mine
	$Model.figure.color = Color.from_hsv(fmod(name.hash() * 0.618, 1.0), 0.6, 0.85)
	set_process_unhandled_input(is_mine)
	combat.set_process_unhandled_input(is_mine)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotation.y -= event.relative.x * TURN_PER_PIXEL
		$Arm.rotation.x = clampf($Arm.rotation.x - event.relative.y * TURN_PER_PIXEL, -1.2, 1.2)


func _physics_process(delta: float) -> void:
	_age += delta
	if $Movement.is_multiplayer_authority():
		var wish: Vector3 = _play_by_itself() if _is_automatic else _read_keys()
		wish = basis * wish.limit_length() * (SPEED if actor.alive else 0.0)
		velocity = Vector3(wish.x, velocity.y - GRAVITY * delta, wish.z)
		move_and_slide()
	$Model.figure.pace = Vector2(velocity.x, velocity.z).length() / SPEED
	$Model.rotation.x = move_toward($Model.rotation.x, 0.0 if actor.alive else 1.45, 6.0 * delta)
	_dead_for = 0.0 if actor.alive else _dead_for + delta
	if multiplayer.is_server() and _dead_for > RESPAWN_SECONDS:
		combat.health = 100.0
		actor.alive = true


func _read_keys() -> Vector3:
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = JUMP
	var right: int = int(Input.is_physical_key_pressed(KEY_D)) - int(Input.is_physical_key_pressed(KEY_A))
	var back: int = int(Input.is_physical_key_pressed(KEY_S)) - int(Input.is_physical_key_pressed(KEY_W))
	return Vector3(right, 0, back)


func _play_by_itself() -> Vector3:
	var prey: Node3D = null
	for other: Node3D in get_parent().get_children():
		if other != self and other.actor.alive:
			if prey == null or position.distance_to(other.position) < position.distance_to(prey.position):
				prey = other
	rifle.trigger_down = prey != null and fmod(_age + _home.x, 2.0) > 1.4
	if prey != null:
		rifle.aim_point = prey.position + Vector3.UP * 1.2
		rotation.y = atan2(position.x - prey.position.x, position.z - prey.position.z)
	return Vector3(sin(1.3 * _age + _home.z), 0, 0) + basis.inverse() * (_home - position) * 0.1
