extends "suite.gd"
## Frames that fall between physics ticks. Run it at 100 frames a second.

const SPEED := 6.0

var client: TracerlineClient
var server: TracerlineServer
var driver: Driver


class Driver:
	extends Node
	var in_tick := func(): pass
	var in_frame := func(): pass
	## Input is handled between two frames, when the engine's interpolated transforms are those that it has just drawn.
	var after_frame := func(): pass

	func _physics_process(_delta: float) -> void:
		in_tick.call()

	func _process(_delta: float) -> void:
		in_frame.call()
		Input.parse_input_event(InputEventAction.new())

	func _input(_event: InputEvent) -> void:
		after_frame.call()


func set_up() -> void:
	physics_interpolation = true
	world = new_world()
	client = TracerlineClient.new()
	server = TracerlineServer.new()
	for node in [server, client]:
		world.add_child(node)
		node.load_weapons("weapon.rifle = { speed = 900, damage = 1, rate = 3000 }")
	driver = Driver.new()
	root.add_child(driver)
	world.tree_exiting.connect(driver.queue_free)
	world.tree_exiting.connect(driver.set_process_mode.bind(Node.PROCESS_MODE_DISABLED))


func play(frames: int) -> void:
	for frame in frames:
		await process_frame


## How far the client's hitbox gets from the drawn model, and how far the node's own transform does.
func gaps(moves_in_frames: bool, mode: Node.PhysicsInterpolationMode) -> Array:
	var target := add_target(world, 2, Vector3.ZERO)
	var model := MeshInstance3D.new()
	target.add_child(model)
	target.physics_interpolation_mode = mode
	var state := {"time": 0.0, "front": 0.0, "ours": 0.0, "plain": 0.0}
	driver.in_tick = func(): target.position.x += 0.0 if moves_in_frames else SPEED / 60
	driver.in_frame = func():
		state.time += 0.01
		# As a synchronizer does, it moves in some frames and not in others.
		target.position.x += SPEED / 50 if moves_in_frames and Engine.get_process_frames() % 2 == 0 else 0.0
		client.update(Engine.get_process_frames() / 100.0)
		state.front = client.pick(Vector3(-5, 0, 0), Vector3(50, 0, 0), 1).x
	driver.after_frame = func():
		if state.time > 0.05:
			var drawn := model.get_global_transform_interpolated().origin.x
			state.ours = maxf(state.ours, absf(state.front + 0.5 - drawn))
			state.plain = maxf(state.plain, absf(target.position.x - drawn))
	await play(60)
	return [state.ours, state.plain]


func test_a_body_that_moves_in_ticks_is_met_where_it_is_drawn() -> void:
	var found := await gaps(false, Node.PHYSICS_INTERPOLATION_MODE_INHERIT)
	expect(found[0], 0.0)
	expect(found[1] > 0.05, true)


func test_so_is_one_that_moves_in_frames() -> void:
	var found := await gaps(true, Node.PHYSICS_INTERPOLATION_MODE_INHERIT)
	expect(found[0], 0.0)
	expect(found[1] > 0.05, true)


func test_so_is_one_that_is_not_interpolated() -> void:
	expect((await gaps(true, Node.PHYSICS_INTERPOLATION_MODE_OFF))[0], 0.0)


func test_no_impact_is_false_with_the_trace_in_ticks() -> void:
	add_target(world, 1, Vector3(0, 0, 20))
	var target := add_target(world, 2, Vector3.ZERO)
	target.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	add_wall(world, Vector3(0, 0, -5), Vector3(99, 9, 1))
	var times := {"now": 0.0, "view": 0.0}
	var place := func(time): return Vector3(absf(fmod(time * SPEED, 4.0) - 2.0), 0, 0)
	server.packet.connect(func(_id, bytes): client.receive(bytes))
	client.packet.connect(func(bytes): server.receive(1, bytes))
	for event in [client.impact, client.retract, client.confirm]:
		event.connect(func(found): heard.get_or_add(str(event.get_name()), []).append(found))
	server.join(1)
	server.give(1, ["rifle"])
	driver.in_tick = func():
		times.now += 1 / 60.0
		target.position = place.call(times.now)
		server.record(times.now)
		server.step(times.now)
		server.send()
		client.trace(times.view)
		client.send()
	driver.in_frame = func():
		times.view = maxf(times.view, times.now - 0.05 + Engine.get_physics_interpolation_fraction() / 60)
		target.position = place.call(times.view)
		var eye := Vector3(0, 0, 20)
		var point := target.position + Vector3(0.7 * sin(times.view * 37), 0, 0)
		client.trigger(times.view > 0.2, TracerlineFire.create(&"rifle", times.view, eye, point - eye))
		client.update(times.view)
	await play(1000)
	expect([count("impact") > 450, count("confirm") > 150, count("retract")], [true, true, 0])
