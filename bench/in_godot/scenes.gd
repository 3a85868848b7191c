extends "rival.gd"
## A scene for each bullet, made and freed, or else taken from a pool. It is one node, with a mesh only on a client.

const Bullet := preload("bullet.gd")

var is_pooled: bool = false

var _scene: PackedScene = PackedScene.new()
var _spare: Array[Bullet] = []
var _count: int = 0


func _ready() -> void:
	super()
	var bullet: Node3D = Node3D.new() if is_server else MeshInstance3D.new()
	bullet.set(&"mesh", mesh)
	bullet.set_script(Bullet)
	_scene.pack(bullet)
	bullet.free()
	# Bullets that are fired now first move in the next tick, whether they are new or from the pool.
	var spawner: Node = Spawner.new()
	spawner.process_physics_priority = 1
	add_child(spawner)


func _physics_process(_delta: float) -> void:
	pose_hitboxes()


func in_flight() -> int:
	return _count


func spawn() -> void:
	for shot: int in range(battle.first_shot[battle.tick], battle.first_shot[battle.tick + 1]):
		var is_new: bool = _spare.is_empty()
		var bullet: Bullet = _scene.instantiate() if is_new else _spare.pop_back()
		bullet.shot = shot
		bullet.at = battle.origins[shot]
		bullet.step = battle.directions[shot] * step_length
		bullet.ticks_left = ticks_to_live
		bullet.transform = Transform3D(Basis.looking_at(bullet.step), bullet.at)
		if is_new:
			bullet.space = space
			bullet.query = query
			bullet.on_end = _end
			add_child(bullet)
		elif not is_server:
			bullet.visible = true
		_count += 1


func _end(bullet: Bullet, hit: Dictionary) -> void:
	_count -= 1
	if hit:
		land(bullet.shot, hit)
	if not is_pooled:
		bullet.queue_free()
		return
	# It idles, since switching its processing off and on would make the engine sort every bullet again.
	bullet.ticks_left = 0
	if not is_server:
		bullet.visible = false
	_spare.append(bullet)


class Spawner:
	extends Node

	func _physics_process(_delta: float) -> void:
		get_parent().spawn()
