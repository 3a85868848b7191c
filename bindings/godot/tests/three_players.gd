extends "scenery.gd"
## The three-player case, with a physics space for each machine. It prints the Rust test's transcript.

const EYES := [Vector3(0, 0, 0), Vector3(10, 0, 10), Vector3(30, 0, 0)]
## Ticks that a packet takes each way, and that the view is behind the server.
const DELAY := [3, 2, 0]
const BEHIND := [9, 8, 0]
const SHOTS := {30: Vector3(30, 0, 0), 150: Vector3(3, 2, -20)}

var server := TracerlineServer.new()
var clients: Array[TracerlineClient] = []
var up := [[], [], []]
var down := [[], [], []]
var tick := 0
var viewer := ""


func run() -> void:
	for player in 3:
		var world := new_world()
		add_wall(world, Vector3(0, 0, -20.5), Vector3(200, 200, 1), "glass")
		for other in 3:
			add_target(world, other + 1, EYES[other])
		clients.append(TracerlineClient.new())
		clients[player].weapons_file = OS.get_cmdline_user_args()[0]
		world.add_child(clients[player])
		watch_client(player)
	server.weapons_file = clients[2].weapons_file
	clients[2].add_sibling(server)
	watch_server()
	for id in [1, 2, 3]:
		server.join(id)
		server.give(id, ["rifle"])
	for next in range(-60, 181):
		await physics_frame
		tick = next
		for player in 3:
			deliver(up[player], func(bytes): return server.receive(player + 1, bytes))
		server.record(tick / 60.0)
		server.step(tick / 60.0)
		server.send()
		for player in 3:
			client_frame(player)


func deliver(wire: Array, receive: Callable) -> void:
	while not wire.is_empty() and wire[0][0] <= tick:
		expect(receive.call(wire.pop_front()[1]), OK)


func client_frame(player: int) -> void:
	var client := clients[player]
	var frame: int = tick - BEHIND[player]
	viewer = "viewer=%d frame=%d " % [player + 1, frame]
	deliver(down[player], client.receive)
	if player == 0 and SHOTS.has(frame):
		var aim := TracerlineFire.create(&"rifle", frame / 60.0, EYES[0], SHOTS[frame])
		aim.tag = frame
		expect(client.fire(aim), 1)
	client.trace(frame / 60.0)
	client.update(frame / 60.0)
	var buffer := client.tracer_buffer()
	for start in range(0, buffer.size(), 16):
		var middle := Vector3(buffer[start + 3], buffer[start + 7], buffer[start + 11])
		var back := Vector3(buffer[start + 2], buffer[start + 6], buffer[start + 10])
		say("tracer head=%s", [middle - back / 2])
	if tick == 130 or tick == 180:
		var line := "pool capacity={capacity} free={free} peak={peak} evicted={evicted}"
		print(viewer, line.format(client.pool_counts()))
	client.send()


func say(line: String, values: Array) -> void:
	print(viewer, line % values.map(centimetres))


func centimetres(value):
	if value is Vector3:
		return "%d,%d,%d" % [roundi(value.x * 100), roundi(value.y * 100), roundi(value.z * 100)]
	return int(value) if value is bool else value


func on(event: Signal, line: String, properties: Array) -> void:
	event.connect(func(found): say(line, properties.map(found.get)))


func on_server(event: Signal, line: String, properties: Array) -> void:
	event.connect(
		func(found):
			viewer = "server %s time=%d " % [event.get_name(), roundi(found.time * 1e4)]
			say(line, properties.map(found.get))
	)


func watch_server() -> void:
	server.packet.connect(func(id, bytes): down[id - 1].append([tick + DELAY[id - 1], bytes]))
	on_server(server.shot, "shooter=%d", ["shooter"])
	var hit := "shooter=%d target=%d zone=%s damage=%d at=%s"
	on_server(server.hit, hit, ["shooter", "target", "zone", "damage", "position"])
	on_server(server.strike, "material=%s at=%s normal=%s", ["material", "position", "normal"])
	for unwanted in [server.refused, server.blast]:
		on_server(unwanted, "", [])


func watch_client(player: int) -> void:
	var client := clients[player]
	client.packet.connect(func(bytes): up[player].append([tick + DELAY[player], bytes]))
	on(client.muzzle, "muzzle tag=%d at=%s", ["tag", "position"])
	on(client.activate, "activate slot=%d generation=%d", ["slot", "generation"])
	on(client.release, "release slot=%d", ["slot"])
	var impact := "impact cue=%s material=%s at=%s normal=%s predicted=%d"
	on(client.impact, impact, ["cue", "material", "position", "normal", "predicted"])
	on(client.confirm, "confirm tag=%d target=%d damage=%d", ["tag", "target", "damage"])
	for unwanted in [client.retract, client.blast, client.refuse, client.missing_weapon]:
		on(unwanted, unwanted.get_name(), [])
