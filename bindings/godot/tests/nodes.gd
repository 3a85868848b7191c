extends "range.gd"
## The rest of the server and the client.


func test_the_judge_has_its_say() -> void:
	server.judge = func(shot, verdict):
		expect([shot.shooter, shot.weapon], [1, &"rifle"])
		verdict.damage_scale = 2
		verdict.style = &"riptide"
		verdict.tag = -77
	await shoot()
	var hit := only("server_hit")
	expect([hit.damage, hit.tag, hit.style], [50.0, -77, &"riptide"])
	server.judge = func(_shot, verdict): verdict.ignore = [2]
	await shoot()
	expect([count("server_hit"), count("server_shot")], [0, 1])
	server.judge = func(_shot, verdict): verdict.refuse = true
	await shoot()
	expect(only("refuse").reason, "game")
	expect([server.client_counts(1).accepted, server.client_counts(1).refused], [2, 1])


func test_a_bot_fires_and_is_shown_by_the_rules() -> void:
	client.listener = Marker3D.new()
	client.listener.position = Vector3(5, 1, 0)
	world.add_child(client.listener)
	for shown in [true, false]:
		server.shows = func(shot, viewer): return shown and shot.shooter == 2 and viewer == 1
		var back := TracerlineFire.create(&"rifle", now, target.position, Vector3.LEFT)
		back.tag = 5
		back.style = &"riptide"
		heard.clear()
		expect([server.fire(2, back), server.fire(2, back)], [1, 0])
		await play(15)
		expect([only("server_hit").target, only("server_hit").tag], [1, 5])
		expect([count("muzzle"), count("near_miss")], [1, 1] if shown else [0, 0])
		if shown:
			expect(only("impact").cue, "splash")
	var lead := server.aim(aim(), Vector3(80, 0, 0), Vector3(0, 0, 60), false)
	expect(lead, Vector3(0.8, 0, 0.6))
	expect(server.aim(aim(&"rocket"), Vector3(90, 0, 0), Vector3.ZERO, true), Vector3.ZERO)


func test_held_triggers_keep_the_rate() -> void:
	var fired := [0, 0]
	for tick in 49:
		fired[0] += client.trigger(true, aim())
		fired[1] += server.trigger(2, true, aim(&"rifle", Vector3.UP))
		await play(1)
	expect(fired, [10, 10])
	expect(client.ready_at(&"rifle"), now + 0.02)


func test_lives_and_rewind() -> void:
	server.died(1, now)
	await shoot()
	expect(only("refuse").reason, "dead")
	server.respawned(1, now)
	for cap in [0.0, INF]:
		server.limit_rewind(1, cap)
		await shoot()
		expect(only("server_shot").clamped, cap == 0.0)


func test_a_claimed_hit_counts() -> void:
	# The shot passes the recorded target by 0.25 m, and meets the drawn one.
	target.position.z = 0.75
	drawn_aside = Vector3(0, 0, -0.5)
	await shoot()
	expect([count("server_hit"), server.claim_counts(1).made], [0, 0])
	server.claims = true
	for slack in [0.2, 0.3]:
		server.claim_slack = slack
		await start()
		await shoot()
		var counts := server.claim_counts(1)
		expect([counts.made, counts.refused, counts.suspected], [1, 1 if slack < 0.25 else 0, false])
	expect(only("server_hit").claimed, true)


func test_weapons_reload_in_mid_match() -> void:
	var stronger := "weapon.rifle = { speed = 100, damage = 40 }"
	server.load_weapons(stronger)
	server.give(1, ["rifle"])
	heard.clear()
	server.fire(2, aim())
	await play(5)
	expect(only("missing_weapon").shooter, 2)
	Engine.print_error_messages = false
	expect(client.check_weapons(), ERR_DOES_NOT_EXIST)
	Engine.print_error_messages = true
	client.load_weapons(stronger)
	expect(client.check_weapons(), OK)
	await shoot()
	expect(only("server_hit").damage, 40.0)


func test_tracers_fill_a_multimesh() -> void:
	var multimesh := MultiMesh.new()
	heard.clear()
	client.fire(aim(&"rifle", Vector3.UP))
	await play(10)
	expect(client.draw(multimesh), OK)
	expect([multimesh.visible_instance_count, multimesh.buffer.size()], [1, 64 * 16])
	expect(multimesh.buffer.slice(0, 16), client.tracer_buffer())
	expect(multimesh.buffer[6], -2.5, 0.01)
	expect(multimesh.buffer[7], 18.75, 0.01)
	var slot := only("activate")
	var bullet := client.tracer_transform(slot.slot, slot.generation)
	expect(bullet * Vector3.FORWARD, Vector3(0, 21, 0), 0.01)
	client.release_tracer(slot.slot, slot.generation)
	await play(1)
	expect(only("release").cause, "cancelled")
	expect(client.tracer_transform(slot.slot, slot.generation), Transform3D.IDENTITY)

	for node in [server, client]:
		node.load_weapons("weapon.flak = { speed = 9, damage = 1, pellets = 100, spread = 9 }")
	server.fire(2, TracerlineFire.create(&"flak", now, target.position, Vector3.UP))
	await play(3)
	client.draw(multimesh)
	expect([multimesh.visible_instance_count, multimesh.instance_count], [100, 128])


func test_the_clock() -> void:
	var clock := TracerlineViewClock.create(0.1)
	expect(is_nan(clock.advance(2)), true)
	clock.observe(3, 500)
	expect([clock.advance(3), clock.jumped], [499.9, false])
	clock.observe(3.1, 600)
	expect([clock.advance(3.1), clock.jumped], [599.9, true])
	expect(client.server_time(), now)
	expect(client.actor_id(), 1)


func test_what_the_network_causes_prints_nothing() -> void:
	expect(server.receive(1, [255, 255, 255]), ERR_INVALID_DATA)
	expect(server.receive(9, [1]), ERR_INVALID_DATA)
	expect(server.last_error, "actor 9 is not a connected client")
	expect(client.receive([]), ERR_INVALID_DATA)
	expect(server.client_counts(1).bad_packets, 1)
	client.start()
	client.load_weapons(WEAPONS)
	expect([client.fire(aim()), client.trigger(true, aim()), client.actor_id()], [0, 0, -1])


func fails(node: Node, found, wanted, words: String) -> void:
	expect(found, wanted)
	expect(words if words in node.last_error else node.last_error, words)


func test_mistakes_are_named() -> void:
	Engine.print_error_messages = false
	fails(server, server.join(-1), ERR_INVALID_PARAMETER, "is -1, but must be from 0 to 4294967295")
	fails(server, server.join(1), ERR_ALREADY_IN_USE, "actor id 1")
	fails(server, server.give(1, ["bow"]), ERR_DOES_NOT_EXIST, "no weapon is named `bow`")
	fails(server, server.record(now - 1), ERR_INVALID_PARAMETER, "does not follow")
	fails(server, server.load_weapons("[weapon.x]\nspeed = 1\ndamge = 2"), ERR_PARSE_ERROR, "line 3")
	fails(client, client.fire(null), 0, "is null")
	fails(client, client.fire(aim(&"rifle", Vector3.ZERO)), 0, "no length")
	fails(client, client.update(NAN), ERR_INVALID_PARAMETER, "NaN")
	fails(client, client.update(now - 1), ERR_INVALID_PARAMETER, "does not follow")
	expect([client.jump_to(now - 1), client.update(now - 1)], [OK, OK])
	fails(client, client.draw(BoxMesh.new()), ERR_INVALID_PARAMETER, "takes a MultiMesh")
	expect(TracerlineViewClock.create(-1) == null, true)

	target.team = 70000
	fails(server, server.record(9), ERR_INVALID_PARAMETER, "%s: team is 70000" % target.get_path())
	target.team = 0
	target.actor_id = 1
	fails(server, server.record(9), ERR_ALREADY_IN_USE, str(target.get_path()))
	target.actor_id = 2
	target.get_child(0).shape = CylinderShape3D.new()
	fails(server, server.record(9), ERR_INVALID_PARAMETER, "must be a SphereShape3D")
	target.get_child(0).shape = sphere(1)
	target.position.x = NAN
	fails(server, server.record(9), ERR_INVALID_PARAMETER, "NaN")
	target.transform = Transform3D.IDENTITY.scaled(Vector3.ZERO)
	expect(server.record(9), OK)

	server.weapons_file = "res://absent.toml"
	fails(server, server.start(), ERR_FILE_NOT_FOUND, "res://absent.toml")
	expect(server.leave(1), OK)
	var loose := TracerlineServer.new()
	fails(loose, loose.step(0), ERR_UNCONFIGURED, "not in the scene tree")
	loose.max_clients = 0
	fails(loose, loose.join(1), ERR_INVALID_PARAMETER, "max_clients is 0")
	loose.free()
	Engine.print_error_messages = true


func test_handlers_may_call_back() -> void:
	var answers := []
	server.hit.connect(func(hit): answers.append(server.died(hit.shooter, hit.time)))
	client.impact.connect(func(_impact): answers.append(client.pool_counts().peak))
	server.judge = func(_shot, _verdict):
		Engine.print_error_messages = false
		answers.append_array([server.collision_mask, server.leave(1), server.start()])
		Engine.print_error_messages = true
	await shoot()
	expect(answers, [1, ERR_BUSY, ERR_BUSY, OK, 1])


func test_a_judge_that_is_gone_refuses() -> void:
	var referee := Node.new()
	server.judge = referee.set_meta
	referee.free()
	Engine.print_error_messages = false
	await shoot()
	Engine.print_error_messages = true
	expect(only("refuse").reason, "game")


func test_effects_say_where_and_with_what() -> void:
	add_hitbox(target, sphere(0.2), &"head").position = Vector3(0, 1, 0)
	var along := Vector3(10, 1, 0).normalized()
	await shoot(&"rifle", along)
	var impact := only("impact")
	expect([impact.zone, only("confirm").weapon], [&"head", &"rifle"])
	expect(impact.direction, along)
	expect(only("confirm").position, impact.position)
	expect(only("release").position, impact.position)
	add_wall(world, Vector3(3, 0, 0), Vector3.ONE)
	await shoot(&"rifle", along)
	expect(only("impact").direction, along)
	expect([only("impact").zone, only("impact").normal], [&"", Vector3.LEFT])


func test_batches_hold_what_the_signals_do() -> void:
	var victims := []
	target.was_hit.connect(victims.append)
	client.fire(aim(&"rail"))
	await play(1)
	var hits := server.batch(&"hit")
	expect(victims, heard.server_hit)
	expect([hits.count, hits.shooters[0], hits.targets[0], hits.damages[0]], [1, 1, 2, 100.0])
	expect([hits.weapons, hits.zones], [[&"rail"], [&"body"]])
	expect(hits.positions[0], only("server_hit").position)
	var impacts := client.batch(&"impact")
	expect([impacts.count, impacts.cues, impacts.normals[0]], [1, [&"default"], only("impact").normal])
	expect(server.batch(&"strike").positions.size(), 0)
	Engine.print_error_messages = false
	fails(server, server.batch(&"impact") == null, true, "only of shot, hit")
	Engine.print_error_messages = true


func test_a_verdict_sets_the_team() -> void:
	target.team = 4
	for team in [4, 5]:
		server.judge = func(_shot, verdict): verdict.team = team
		await shoot()
		expect(count("server_hit"), 0 if team == 4 else 1)
