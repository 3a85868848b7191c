extends SceneTree
## What the tests build their scenes from. A test overrides `run`.

var failures := 0


func _initialize() -> void:
	await physics_frame
	await run()
	quit(1 if failures > 0 else 0)


func run() -> void:
	await physics_frame


func expect(found, wanted, within := 0.001) -> void:
	var same: bool = typeof(found) == typeof(wanted) and found == wanted
	if wanted is float:
		same = absf(found - wanted) <= within
	elif wanted is Vector3:
		same = found.distance_to(wanted) <= within
	elif wanted is String:
		same = str(found) == wanted
	if not same:
		failures += 1
		Engine.print_error_messages = true
		push_error("found %s, but wanted %s" % [found, wanted])


## A world of its own, as each machine has.
func new_world() -> SubViewport:
	var world := SubViewport.new()
	world.own_world_3d = true
	root.add_child(world)
	return world


func sphere(radius: float) -> Shape3D:
	var shape := SphereShape3D.new()
	shape.radius = radius
	return shape


func box(size: Vector3) -> Shape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func add_body(parent: Node, body: CollisionObject3D, at: Vector3, shape: Shape3D) -> Node3D:
	var collision := CollisionShape3D.new()
	collision.shape = shape
	body.add_child(collision)
	body.position = at
	parent.add_child(body)
	return body


func add_wall(parent: Node, at: Vector3, size: Vector3, material := "") -> Node3D:
	var wall := add_body(parent, StaticBody3D.new(), at, box(size))
	if material != "":
		wall.set_meta(&"tracerline_material", material)
	return wall


func add_hitbox(parent: Node, shape: Shape3D, zone := &"body") -> TracerlineHitbox:
	var hitbox := TracerlineHitbox.new()
	hitbox.shape = shape
	hitbox.zone = zone
	parent.add_child(hitbox)
	return hitbox


func add_target(parent: Node, id: int, at: Vector3) -> TracerlineTarget:
	var target := TracerlineTarget.new()
	target.actor_id = id
	target.position = at
	parent.add_child(target)
	add_hitbox(target, sphere(0.5))
	return target
