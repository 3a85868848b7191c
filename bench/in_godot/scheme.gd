extends Node3D
## A way of doing bullets. This one does nothing, and is what the others are measured against.

const Battle := preload("battle.gd")

## The layers of the level and of the hitboxes.
const LEVEL: int = 1
const HITBOXES: int = 2

var battle: Battle
var is_server: bool
## While it is not null, each shot's hit is noted in it, as a player and a zone.
var found: Variant = null
var hits: int = 0


func in_flight() -> int:
	return 0
