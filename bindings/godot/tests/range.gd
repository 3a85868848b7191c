extends "suite.gd"
## A host, actor 1, at the origin, and a target, actor 2, 10 m along X. Each `test_` method gets a new one.

const WEAPONS := """
weapon.rifle = { speed = 100, damage = 25, zones = { head = 2 }, styles.riptide = { default = "splash" } }
weapon.rail = { speed = "instant", damage = 100, penetration = 0.4 }
weapon.rocket = { speed = 20, min_speed = 5, damage = 9, gravity_scale = 1, splash = { radius = 4, damage = 80 } }
material.wood = { resistance = 1 }
"""

var server: TracerlineServer
var client: TracerlineClient
var shooter: TracerlineTarget
var target: TracerlineTarget
var now := 0.0
## How far the target is drawn from where it is recorded.
var drawn_aside := Vector3.ZERO


func set_up() -> void:
	drawn_aside = Vector3.ZERO
	world = new_world()
	shooter = add_target(world, 1, Vector3.ZERO)
	target = add_target(world, 2, Vector3(10, 0, 0))
	server = TracerlineServer.new()
	client = TracerlineClient.new()
	for node in [server, client]:
		world.add_child(node)
		for found in ClassDB.class_get_signal_list(node.get_class(), true):
			if found.name != "packet":
				var name: String = found.name if node == client else "server_" + found.name
				node.connect(found.name, func(event): heard.get_or_add(name, []).append(event))
	server.packet.connect(func(id, bytes): return id == 1 and client.receive(bytes))
	client.packet.connect(func(bytes): server.receive(1, bytes))
	await start()


func start() -> void:
	for node in [server, client]:
		expect(node.start(), OK)
		expect(node.load_weapons(WEAPONS), OK)
	server.join(1)
	server.give(1, ["rifle", "rail", "rocket"])
	await play(3)


func play(ticks: int) -> void:
	for tick in ticks:
		await physics_frame
		now += 0.02
		client.send()
		server.record(now)
		server.step(now)
		server.send()
		client.trace(now)
		if drawn_aside:
			target.position += drawn_aside
		client.update(now)
		if drawn_aside:
			target.position -= drawn_aside


func aim(weapon := &"rifle", direction := Vector3.RIGHT) -> TracerlineFire:
	return TracerlineFire.create(weapon, now, Vector3.ZERO, direction)


## Lets the scene's changes be recorded, fires, and waits for what comes of it.
func shoot(weapon := &"rifle", direction := Vector3.RIGHT) -> void:
	await play(2)
	heard.clear()
	expect(client.fire(aim(weapon, direction)), 1)
	await play(15)
