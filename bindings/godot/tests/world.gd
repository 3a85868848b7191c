extends "range.gd"
## Hitboxes, targets and the physics space. It is run with each physics engine.


func test_a_hit_names_its_node_zone_and_life() -> void:
	target.life = 6
	add_hitbox(target, sphere(0.2), &"head").position = Vector3(0, 1, 0)
	await shoot(&"rifle", Vector3(10, 1, 0))
	var hit := only("server_hit")
	expect([hit.target_node, hit.zone, hit.life, hit.damage], [target, &"head", 6, 50.0])
	expect([hit.weapon, only("confirm").zone], [&"rifle", &"head"])
	target.free()
	expect(hit.target_node, null)


func test_shapes_follow_turned_and_scaled_parents() -> void:
	var hitbox: TracerlineHitbox = target.get_child(0)
	var skeleton := Node3D.new()
	target.add_child(skeleton)
	hitbox.reparent(skeleton, false)
	skeleton.scale = Vector3.ONE * 0.01
	hitbox.shape = CapsuleShape3D.new()
	hitbox.shape.height = 400
	hitbox.shape.radius = 50
	hitbox.rotation.z = PI / 2
	await shoot()
	expect(only("server_hit").position.x, 8.0, 0.01)

	hitbox.shape = box(Vector3(100, 100, 600))
	hitbox.rotation = Vector3(0, PI / 4, 0)
	target.rotation.y = PI / 4
	await shoot()
	expect(only("server_hit").position.x, 7.0, 0.01)
	target.rotation.y = -PI / 4
	target.scale = Vector3(2, 2, 2)
	await shoot()
	expect(only("server_hit").position.x, 9.0, 0.01)


func test_hitboxes_are_outlined_when_collision_shapes_are() -> void:
	expect(target.get_child(0).get_child_count(true), 0)
	debug_collisions_hint = true
	var hitbox := add_hitbox(target, sphere(1))
	debug_collisions_hint = false
	hitbox.shape.radius = 2
	expect(hitbox.get_child(0, true).mesh.get_aabb().size, Vector3(4, 4, 4), 0.01)


func test_what_cannot_be_hit() -> void:
	target.hittable = false
	await shoot()
	expect(count("server_hit"), 0)
	target.hittable = true
	target.get_child(0).disabled = true
	await shoot()
	expect(count("server_hit"), 0)
	target.get_child(0).disabled = false
	shooter.team = 3
	target.team = 3
	await shoot()
	expect(count("server_hit"), 0)
	server.friendly_fire = true
	await start()
	await shoot()
	expect(count("server_hit"), 1)
	target.reparent(new_world())
	await shoot()
	expect(count("server_hit"), 0)


func test_a_targets_own_body_is_not_cover() -> void:
	var body := add_body(world, CharacterBody3D.new(), target.position, sphere(1))
	await shoot()
	expect(only("server_strike").collider, body)
	target.reparent(body)
	await shoot()
	expect(only("server_hit").position.x, 9.5, 0.01)
	expect(only("impact").target, 2)


func test_walls_are_pierced_by_their_thickness() -> void:
	var plank := add_wall(world, Vector3(3, 0, 0), Vector3(0.1, 4, 4), "wood")
	var sheet := BoxMesh.new()
	sheet.size = Vector3(0.2, 4, 4)
	var mesh := add_body(world, StaticBody3D.new(), Vector3(5, 0.3, 0), sheet.create_trimesh_shape())
	mesh.set_meta(&"tracerline_material", &"wood")
	await shoot(&"rail")
	expect(only("server_hit").damage, 25.0, 1.0)
	var strike: TracerlineEvent = heard.server_strike[0]
	expect([strike.collider, strike.material, strike.outcome], [plank, &"wood", &"pierced"])
	expect([count("impact"), heard.impact[1].collider], [3, mesh])


func test_only_masked_layers_are_cover() -> void:
	add_wall(world, Vector3(3, 0, 0), Vector3.ONE).collision_layer = 2
	await shoot()
	expect(count("server_hit"), 1)
	server.collision_mask = 2
	client.collision_mask = 2
	await shoot()
	expect([only("server_strike").material, only("impact").outcome], [&"default", &"stopped"])


func test_a_wall_appears_in_front_of_a_bullet() -> void:
	var wall := add_wall(world, Vector3(8, 9, 0), Vector3.ONE)
	client.fire(aim())
	await play(1)
	wall.position.y = 0
	await play(1)
	heard.clear()
	for node in [server, client]:
		node.level_changed(AABB(Vector3(9, 1, 1), Vector3(-2, -2, -2)))
	await play(10)
	expect([count("server_hit"), only("impact").collider], [0, wall])


func test_movers_and_riders() -> void:
	target.cover_material = &"steel"
	await shoot()
	expect([only("server_strike").target_node, only("impact").material], [target, &"steel"])
	shooter.rides = 2
	await shoot()
	expect(count("server_strike"), 0)


func test_a_teleport_passes_through_nothing() -> void:
	for teleports in [false, true]:
		target.position.z = -3
		await play(10)
		heard.clear()
		var between := aim(&"rail")
		between.time = now + 0.01
		target.position.z = 3
		if teleports:
			target.teleported()
		await play(1)
		client.fire(between)
		await play(5)
		expect([count("server_shot"), count("server_hit")], [1, 0 if teleports else 1])


func test_the_eye_and_the_muzzle() -> void:
	shooter.muzzle = Marker3D.new()
	shooter.muzzle.position = Vector3(0.5, -0.2, 0.3)
	shooter.add_child(shooter.muzzle)
	await shoot()
	expect(only("muzzle").position, shooter.muzzle.position)
	shooter.eye = shooter.muzzle
	shooter.eye.position.y = 5
	await play(30)
	await shoot()
	expect([only("server_refused").reason, only("refuse").reason], [&"origin", &"origin"])
	shooter.eye.free()
	await shoot()
	expect(count("server_hit"), 1)


func test_a_rocket_lands_where_its_arc_ends() -> void:
	add_wall(world, Vector3(0, -5.405, 0), Vector3(100, 1, 100))
	await play(2)
	var gentle := aim(&"rocket", Vector3.LEFT)
	gentle.speed = 10
	var landing: Vector3 = client.arc(gentle)[-1]
	expect(landing, Vector3(-10, -4.905, 0), 0.03)
	heard.clear()
	client.fire(gentle)
	await play(60)
	expect(only("server_blast").position, landing, 0.03)
	expect(only("blast").position, landing, 0.03)


func test_a_body_further_up_is_its_own_too() -> void:
	var body := add_body(world, CharacterBody3D.new(), target.position, sphere(1))
	var model := Node3D.new()
	body.add_child(model)
	target.reparent(model)
	await shoot()
	expect([count("server_hit"), target.get_own_body()], [1, body])
	# A turret's platform is still cover.
	model.reparent(add_wall(world, body.position, Vector3.ONE * 2))
	body.free()
	await shoot()
	expect([count("server_hit"), count("server_strike")], [0, 1])


func test_a_shapes_material_comes_before_its_bodys() -> void:
	var wall := add_wall(world, Vector3(3, 0, 0), Vector3.ONE, "steel")
	var pane := CollisionShape3D.new()
	pane.shape = box(Vector3.ONE)
	pane.position.y = 3
	pane.set_meta(&"tracerline_material", "glass")
	wall.add_child(pane)
	await shoot()
	expect(only("impact").material, "steel")
	await shoot(&"rifle", Vector3(1, 1, 0))
	expect([only("server_strike").material, only("impact").material], [&"glass", &"glass"])
	pane.set_meta(&"tracerline_material", "wood")
	await play(30)
	await shoot(&"rifle", Vector3(1, 1, 0))
	expect([only("server_strike").material, only("impact").material], [&"wood", &"wood"])


func test_no_ray_is_cast_outside_the_levels_bounds() -> void:
	add_wall(world, Vector3(3, 0, 0), Vector3.ONE)
	for height in [-1, 5]:
		for node in [server, client]:
			node.level_bounds = AABB(Vector3(-20, height, -20), Vector3(40, 2, 40))
		await shoot()
		expect([count("server_hit"), only("impact").target], [0, -1] if height < 0 else [1, 2])


func test_a_bad_target_is_skipped_and_named_once() -> void:
	add_hitbox(target, CylinderShape3D.new())
	for aside in [5, 6]:
		add_target(world, 0, Vector3(0, 0, aside))
	add_target(world, 7, Vector3(0, 0, 2e6))
	await shoot()
	expect([count("server_hit"), count("impact"), count("confirm")], [1, 1, 1])
	# Once by the server, and once by the client.
	expect(["must be a SphereShape3D", "actor id 0", "a target's position"].map(printed.count), [2, 2, 2])


func test_a_hitbox_does_not_lag_behind_its_bone() -> void:
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("Head")
	target.add_child(skeleton)
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = "Head"
	skeleton.add_child(attachment)
	var between := Node3D.new()
	between.position.y = 1
	attachment.add_child(between)
	add_hitbox(attachment, sphere(0.1), &"head")
	add_hitbox(between, sphere(0.1), &"hat")
	await play(2)
	skeleton.set_bone_pose_position(0, Vector3(0, 0, 2))
	server.record(now + 0.01)
	var recorded := server.hitboxes_at(2, now + 0.01)
	expect(attachment.position, Vector3.ZERO)
	expect(recorded.map(func(hitbox): return hitbox.zone), [&"body", &"head", &"hat"])
	expect(recorded[1].transform.origin, Vector3(10, 0, 2))
	expect(recorded[2].transform.origin, Vector3(10, 1, 2))


func test_a_limb_that_moves_is_met_where_it_is_drawn() -> void:
	# With no server to tell it, the client finds the hit in a limb that it had no cause to read until it fired.
	server.leave(1)
	target.position.x = 40
	var limb: Node3D = target.get_child(0)
	for weapon in [&"rifle", &"rail"]:
		limb.position.y = 1
		await play(40)
		heard.clear()
		limb.position.y = 0
		var next_frame := aim(weapon)
		next_frame.time += 0.02
		client.fire(next_frame)
		await play(25)
		expect([only("impact").target, only("impact").predicted], [2, true])
