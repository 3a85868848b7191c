extends Node
## All the code that Tracerline asks of a game: health, and a trigger. The rest is nodes.

@export var health: float = 100.0


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.button_index <= MOUSE_BUTTON_RIGHT:
		($"../Rifle" if event.button_index == MOUSE_BUTTON_LEFT else $"../Launcher").trigger_down = event.pressed


## Only the server gets this, from the actor's `was_hit`.
func _on_was_hit(hit: TracerlineEvent) -> void:
	health -= hit.damage
	$"../Actor".alive = health > 0.0
