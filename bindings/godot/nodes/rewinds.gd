extends Node3D
## Shows a target's hitboxes where the server had them at a hit, and the hit.

const Scene := preload("scene.gd")

const SECONDS: float = 2.0
const MOST: int = 16
const COLOR: Color = Color(0.1, 1.0, 1.0, 0.08)


func _init() -> void:
	top_level = true
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF


## The hitboxes are those of the server's `hitboxes_at`.
func show_hitboxes(hitboxes: Array, hit: Vector3) -> void:
	if get_child_count() >= MOST:
		get_child(0).free()
	var ghost: Node3D = Node3D.new()
	for hitbox: Dictionary in hitboxes:
		var drawn: MeshInstance3D = Scene.outline(_shape_of(hitbox), COLOR)
		drawn.transform = hitbox["transform"]
		ghost.add_child(drawn)
	var mark: MeshInstance3D = Scene.outline(_shape_of({"is_box": true, "size": Vector3.ONE * 0.06}), Color.RED)
	mark.position = hit
	ghost.add_child(mark)
	add_child(ghost)
	ghost.create_tween().tween_callback(ghost.queue_free).set_delay(SECONDS)


func _shape_of(hitbox: Dictionary) -> Shape3D:
	var size: Vector3 = hitbox["size"]
	if hitbox["is_box"]:
		var box: BoxShape3D = BoxShape3D.new()
		box.size = size
		return box
	var capsule: CapsuleShape3D = CapsuleShape3D.new()
	capsule.radius = size.x / 2.0
	capsule.height = size.y
	return capsule
