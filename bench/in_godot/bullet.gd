extends Node3D
## One bullet's scene.

var space: PhysicsDirectSpaceState3D
var query: PhysicsRayQueryParameters3D
var on_end: Callable
var shot: int
var at: Vector3
var step: Vector3
var ticks_left: int


func _physics_process(_delta: float) -> void:
	if ticks_left == 0:
		return
	ticks_left -= 1
	query.from = at
	at += step
	query.to = at
	var hit: Dictionary = space.intersect_ray(query)
	if hit or ticks_left == 0:
		on_end.call(self, hit)
	else:
		position = at
