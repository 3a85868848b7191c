extends "match.gd"
## Changes to flights, from scripts.

const CHEST := Vector3(0, 1.3, -12)

var bot_id: int


func arm(keys: String) -> void:
	var made := weapon(&"ability", 20)
	made.splash_radius = 2
	made.splash_damage = 30
	made.more_keys = keys
	session.weapons.append(made)
	for character in [player, bot]:
		character.get_node("Gun").weapon = made.name
	for event in [session.server.changed, session.client.blast, session.client.release, session.client.activate]:
		listen(event)
	bot_id = bot.get_node("Actor").actor_id
	await restart()


func causes() -> Array:
	return heard.get("changed", []).map(func(event): return str(event.cause))


func direct_hits() -> Array:
	return heard.get("hit", []).filter(func(hit): return not hit.splash)


func test_a_player_and_a_bot_detonate() -> void:
	await arm("remote = true")
	for character in [player, bot]:
		var its_gun: TracerlineGun = character.get_node("Gun")
		heard.clear()
		its_gun.aim_point = character.position + Vector3(50, 1.58, 0)
		its_gun.pull()
		await play(30)
		its_gun.detonate()
		await play(15)
		expect([causes(), count("retract"), only("release").cause], [["burst"], 0, &"ended"])
		expect(only("blast").position, character.position + Vector3(10, 1.58, 0), 0.4)
		expect(only("blast").position, only("changed").position, 0.02)
	expect(session.client.own_shots(&"ability").size(), 0)
	expect(session.client.detonate(0, session.view_time), ERR_UNAVAILABLE)
	expect(printed.count("Tracerline"), 0)


func test_a_fuse_and_a_lock_reach_the_judge() -> void:
	await arm("homing = { turn = 360 }")
	var asked := []
	session.server.judge = func(shot, _verdict): asked.append([shot.fuse, shot.lock, shot.steered])
	gun.aim.lock = bot_id
	await shoot_at(CHEST + Vector3(6, 0, 0), 60)
	expect([direct_hits().size(), causes().has("steered"), count("activate")], [1, true, 1])
	gun.aim.lock = -1
	gun.aim.fuse = 0.25
	await shoot_at(CHEST, 40)
	expect(only("blast").position.z, -5.0, 0.05)
	expect(asked, [[INF, bot_id, false], [0.25, -1, false]])


func test_a_steered_missile_follows_the_crosshair() -> void:
	await arm("homing = { turn = 360 }")
	gun.aim.steered = true
	await shoot_at(CHEST + Vector3(8, 0, 0), 5)
	camera.look_at(CHEST)
	await play(70)
	expect(direct_hits().map(func(hit): return hit.target), [bot_id])


func test_a_deflect_sends_a_rocket_back_with_the_credit() -> void:
	await arm("")
	session.server.meet = func(met, ruling):
		if met.target == 1 and not met.splash:
			expect([met.owner, met.target_node, met.material], [bot_id, player.get_node("Actor"), &"target"])
			ruling.change = TracerlineChange.relaunch(-met.velocity, 1)
	bot.get_node("Gun").aim_point = Vector3(0, 1.68, 0)
	bot.get_node("Gun").pull()
	await play(100)
	var hit: TracerlineEvent = direct_hits()[0]
	expect([direct_hits().size(), hit.shooter, hit.owner, hit.target], [1, bot_id, 1, bot_id])
	expect([causes(), count("activate"), heard.confirmed[0].owner], [["relaunched"], 1, 1])


func test_a_field_boosts_and_a_ruling_lets_through() -> void:
	var field := add_target(world, 50, Vector3(0, 1.5, -6))
	field.get_child(0).shape = sphere(2)
	field.cover_material = &"<field>"
	session.server.meet = func(met, ruling): ruling.damage_scale = 3 if met.material == &"<field>" else 1
	await shoot_at(CHEST + Vector3.UP * 0.38)
	expect([only("hit").damage, only("confirmed").damage], [120.0, 120.0])
	session.server.meet = func(_met, ruling): ruling.passes = true
	await shoot_at(CHEST)
	expect(count("hit"), 0)


func test_a_rocket_is_found_and_shot_down() -> void:
	await arm("")
	await shoot_at(CHEST, 18)
	var server := session.server
	var flying := server.projectiles(session.now)[0]
	expect([flying.weapon, flying.owner], [&"ability", 1])
	expect(flying.velocity.length(), 20.0, 0.01)
	expect(flying.position.z, -20 * flying.age, 0.01)
	var found := [
		server.projectiles_of(1, flying.shot, session.now),
		server.projectiles_near(flying.position + Vector3.UP, 1.1, session.now),
		server.projectiles_near(flying.position + Vector3.UP, 0.9, session.now),
		server.projectiles_within(AABB(flying.position - Vector3.ONE, Vector3.ONE * 2), session.now),
		server.projectiles_within(AABB(flying.position + Vector3.ONE, Vector3.ONE), session.now),
	]
	expect(found.map(func(some): return some.size()), [1, 1, 0, 1, 0])
	Engine.print_error_messages = false
	expect(server.change(1, flying.shot, -1, session.now, null), ERR_INVALID_PARAMETER)
	expect(
		server.change(1, flying.shot, -1, session.now, TracerlineChange.relaunch(Vector3.UP, -1, &"bow")),
		ERR_DOES_NOT_EXIST
	)
	Engine.print_error_messages = true
	expect(server.change(1, flying.shot, 0, session.now, TracerlineChange.end()), OK)
	await play(40)
	expect([causes(), count("hit"), count("blast")], [["ended"], 0, 0])
	expect(server.change(1, flying.shot, -1, session.now, TracerlineChange.burst()), ERR_UNAVAILABLE)


func test_a_sticky_bomb_is_drawn_on_its_limb() -> void:
	await arm('on_target = "stick"')
	bot.get_node("Gun").aim_point = Vector3(0, 1.68, 0)
	bot.get_node("Gun").pull()
	await play(50)
	expect([causes(), only("changed").target], [["attached"], 1])
	var slot := only("activate")
	var before := session.client.tracer_transform(slot.slot, slot.generation).origin
	var skeleton: Skeleton3D = player.get_node("Skeleton")
	skeleton.set_bone_pose_position(3, skeleton.get_bone_pose_position(3) + Vector3.RIGHT)
	await play(2)
	expect(session.client.tracer_transform(slot.slot, slot.generation).origin, before + Vector3.RIGHT, 0.02)


func test_a_turret_fires_for_its_owner_and_its_team() -> void:
	add_target(world, 60, Vector3(10, 1.68, -12))
	bot.get_node("Actor").team = 4
	var aim := TracerlineFire.create(&"rifle", 0, Vector3(10, 1.68, -12), Vector3.LEFT)
	aim.owner = 1
	for team in [4, 0]:
		await play(10)
		aim.time = session.now
		aim.team = team
		session.server.fire(60, aim)
		await play(10)
		expect(count("hit"), 0 if team == 4 else 1)
	expect([only("hit").shooter, only("hit").owner, only("confirmed").damage], [60, 1, 40.0])
