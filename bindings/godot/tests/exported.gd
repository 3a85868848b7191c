extends "scenery.gd"
## From an exported pack: the demo's bots fight, with weapons from resources and from a file.


func run() -> void:
	var demo: Node = load("res://addons/tracerline/demo/main.tscn").instantiate()
	demo.get_node("Session").weapons_file = "res://more_weapons.toml"
	root.add_child(demo)
	await demo.session.client.confirm
	await process_frame
	expect(demo.session.server.weapon_names(), PackedStringArray(["bow", "rifle", "rocket"]))
	expect([FileAccess.file_exists("res://project.godot"), FileAccess.file_exists("res://other.toml")], [false, false])
	demo.free()
