extends "suite.gd"
## An offline match of the wiring nodes: a player at the origin, who faces a bot 12 m along -Z.

const Figure := preload("res://addons/tracerline/demo/figure.gd")

var session: TracerlineSession
var player: CharacterBody3D
var bot: CharacterBody3D
var gun: TracerlineGun
var camera: Camera3D


func set_up() -> void:
	world = new_world()
	session = TracerlineSession.new()
	session.weapons = [weapon(&"rifle", 400), weapon(&"rocket", 10)]
	world.add_child(session)
	player = add_character("1", Vector3.ZERO)
	bot = add_character("Bot", Vector3(0, 0, -12))
	gun = player.get_node("Gun")
	camera = Camera3D.new()
	camera.position = Vector3(0.8, 2.2, 3)
	world.add_child(camera)
	for event in [session.server.hit, session.server.strike, session.server.refused, gun.confirmed]:
		listen(event)
	for event in [session.client.impact, session.client.retract]:
		listen(event)
	await play(10)


func listen(to: Signal) -> void:
	to.connect(func(event): heard.get_or_add(str(to.get_name()), []).append(event))


func weapon(name: StringName, speed: float) -> TracerlineWeapon:
	var made := TracerlineWeapon.new()
	made.name = name
	made.speed = speed
	made.zones = {"head": 2}
	return made


func add_character(name: String, at: Vector3, skeleton: Skeleton3D = Figure.new()) -> CharacterBody3D:
	var body := CharacterBody3D.new()
	body.name = name
	skeleton.name = "Skeleton"
	body.add_child(skeleton)
	var actor := TracerlineActor.new()
	actor.name = "Actor"
	body.add_child(actor)
	var own_gun := TracerlineGun.new()
	own_gun.name = "Gun"
	own_gun.position = Vector3(0.2, 1.3, -0.7)
	body.add_child(own_gun)
	return add_body(world, body, at, sphere(2))


## Starts the session again, with its present settings.
func restart() -> void:
	world.remove_child(session)
	world.add_child(session)
	await play(10)


func play(ticks: int) -> void:
	for tick in ticks:
		await physics_frame


func shoot_at(point: Vector3, ticks := 15) -> void:
	heard.clear()
	camera.look_at(point)
	await play(2)
	gun.pull()
	await play(ticks)


func recorded(character: Node) -> Array[Dictionary]:
	return session.server.hitboxes_at(character.get_node("Actor").actor_id, session.now)
