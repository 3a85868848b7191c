@tool
class_name TracerlineWeapon
extends Resource
## A weapon, for a [TracerlineSession]. Each property is the key of that name in a weapons file.

## What a [TracerlineGun] calls it.
@export var name: StringName = &"rifle"
## At the muzzle. 0 is instant.
@export_range(0, 1000, 0.1, "or_greater", "suffix:m/s") var speed: float = 400.0
## For each pellet.
@export_range(0, 200, 0.1, "or_greater") var damage: float = 20.0
## Shots a minute.
@export_range(1, 1200, 1, "or_greater") var rate: float = 600.0
## Damage multipliers by zone, such as `head`.
@export var zones: Dictionary = {}
@export_group("Flight")
## The flight ends after this much path.
@export_range(1, 2000, 1, "or_greater", "suffix:m") var max_range: float = 1000.0
## Or after this long.
@export_range(0.01, 30, 0.01, "or_greater", "suffix:s") var lifetime: float = 10.0
## Its share of gravity.
@export var gravity_scale: float = 0.0
## Widens the bullet against hitboxes, never against cover.
@export_range(0, 1, 0.01, "or_greater", "suffix:m") var radius: float = 0.0
## Bullets from one shot.
@export_range(1, 32, 1, "or_greater") var pellets: int = 1
## The cone's half angle.
@export_range(0, 45, 0.01, "or_greater", "degrees") var spread: float = 0.0
@export_group("Impact")
## Metres of a material of resistance 1.
@export_range(0, 2, 0.01, "or_greater", "suffix:m") var penetration: float = 0.0
## With 0 it has no splash.
@export_range(0, 20, 0.1, "or_greater", "suffix:m") var splash_radius: float = 0.0
## At the middle of the splash.
@export_range(0, 200, 0.1, "or_greater") var splash_damage: float = 0.0
## The impact cue for each material, with `default` for the rest and `target` for actors.
@export var impacts: Dictionary = {}
@export_group("Tracer")
## A [TracerlinePool] of models takes the tracer's place.
@export_color_no_alpha var tracer_color: Color = Color(1.0, 0.8, 0.3)
## With 0 it is not drawn.
@export_range(0, 0.5, 0.005, "suffix:m") var tracer_width: float = 0.03
@export_group("")
## Any other keys, as lines of a weapons file: `ricochet = { angle = 10, count = 1, restitution = 0.6 }`.
@export_multiline var more_keys: String = ""


## Its table in a weapons file.
func to_toml() -> String:
	var keys: Dictionary = {
		"speed": speed,
		"damage": damage,
		"rate": rate,
		"range": max_range,
		"lifetime": lifetime,
		"gravity_scale": gravity_scale,
		"radius": radius,
		"pellets": pellets,
		"spread": spread,
		"penetration": penetration,
		"zones": zones,
		"impacts": impacts,
	}
	if speed == 0.0:
		keys["speed"] = "instant"
	if splash_radius > 0.0:
		keys["splash"] = {"radius": splash_radius, "damage": splash_damage}
	var lines: PackedStringArray = ["[weapon.%s]" % _value(name)]
	for key: String in keys:
		if not (keys[key] is Dictionary and keys[key].is_empty()):
			lines.append("%s = %s" % [key, _value(keys[key])])
	lines.append(more_keys)
	return "\n".join(lines)


func _value(value: Variant) -> String:
	if value is not Dictionary:
		return JSON.stringify(value)
	var pairs: PackedStringArray = []
	for key: Variant in value:
		pairs.append("%s = %s" % [_value(str(key)), _value(value[key])])
	return "{ %s }" % ", ".join(pairs)
