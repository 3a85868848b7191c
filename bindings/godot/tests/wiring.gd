extends "match.gd"
## The session, guns, actors, weapons and pools.

const HEAD := Vector3(0, 1.68, -12)


func test_a_third_person_gun_hits_what_the_crosshair_is_on() -> void:
	var taken := []
	bot.get_node("Actor").was_hit.connect(func(hit): taken.append(hit.damage))
	# This lies between the camera and the player.
	add_wall(world, Vector3(0.75, 2.15, 2), Vector3.ONE * 0.5)
	await shoot_at(HEAD)
	expect([taken, only("confirmed").zone, only("hit").claimed, count("refused")], [[40.0], &"head", true, 0])
	add_wall(world, Vector3(5, 1, -5.5), Vector3.ONE)
	await shoot_at(Vector3(5, 1, -5))
	expect(only("strike").position, Vector3(5, 1, -5), 0.01)
	expect(printed.lines, [])


func test_a_first_person_gun_fires_from_the_camera() -> void:
	camera.position = Vector3(0.1, 1.6, 0)
	await shoot_at(HEAD)
	expect(gun.aim.origin, camera.position)
	expect(only("hit").zone, "head")


func test_triggers() -> void:
	var shots := [0]
	gun.fired.connect(func(more): shots[0] += more)
	InputMap.add_action(&"shoot")
	gun.action = &"shoot"
	for automatic in [true, false]:
		shots[0] = 0
		gun.automatic = automatic
		Input.action_press(&"shoot")
		await play(57)
		Input.action_release(&"shoot")
		await play(10)
		expect(shots[0], 10 if automatic else 1)
	player.get_node("Actor").alive = false
	await shoot_at(HEAD)
	expect([shots[0], recorded(player)], [1, []])
	player.get_node("Actor").alive = true
	await shoot_at(HEAD)
	expect([count("hit"), count("refused")], [1, 0])


func test_a_bot_fires_on_the_server() -> void:
	var its_gun: TracerlineGun = bot.get_node("Gun")
	its_gun.aim_point = Vector3(0, 1.68, 0)
	its_gun.trigger_down = true
	await play(15)
	its_gun.trigger_down = false
	await play(15)
	expect(heard.hit.map(func(hit): return [hit.target, hit.zone]), [[1, &"head"], [1, &"head"], [1, &"head"]])
	expect([count("impact"), its_gun.is_busy], [3, false])


func test_ids() -> void:
	var named := add_character("77", Vector3(5, 0, 0))
	var ruled := add_character("Ruled", Vector3(9, 0, 0))
	ruled.get_node("Gun").set_multiplayer_authority(88)
	await play(2)
	expect([named.get_node("Actor").actor_id, ruled.get_node("Actor").actor_id], [77, 88])
	expect(bot.get_node("Actor").actor_id >= 1 << 31, true)


func test_humanoids_of_each_naming_get_the_same_hitboxes() -> void:
	var plain := bot.get_node("Skeleton")
	plain.tree.active = false
	plain.reset_bone_poses()
	var namings := [
		["mixamorig_%s%s", "Left", "Right", ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"]],
		["DEF-{1}.{0}", "L", "R", ["upper_arm", "forearm", "hand", "thigh", "shin", "foot"]],
		["{1}_{0}", "l", "r", ["upperarm", "lowerarm", "hand", "thigh", "calf", "foot"]],
	]
	for naming in namings:
		# In centimetres, as such models often are.
		var skeleton := Skeleton3D.new()
		skeleton.scale = Vector3.ONE * 0.01
		for bone in plain.get_bone_count():
			var words := [naming[1 if bone < 10 else 2], naming[3][posmod(bone - 4, 6)]]
			var name: String = naming[0] % words if "%" in naming[0] else naming[0].format(words)
			skeleton.add_bone(plain.get_bone_name(bone) if bone < 4 else name)
			skeleton.set_bone_parent(bone, plain.get_bone_parent(bone))
			skeleton.set_bone_rest(bone, Transform3D(Basis.IDENTITY, plain.get_bone_rest(bone).origin * 100))
		skeleton.reset_bone_poses()
		var other := add_character("Other", bot.position, skeleton)
		await play(3)
		expect(recorded(other).size(), 12)
		for index in 12:
			expect(recorded(other)[index].transform.origin, recorded(bot)[index].transform.origin)
			expect(recorded(other)[index].size, recorded(bot)[index].size)
		other.free()
	var limbs: Array = TracerlineActor.Anatomy.for_humanoid(plain)
	expect(limbs.slice(0, 5).map(func(limb): return str(limb.bone)), ["Head", "Hips", "Spine", "Chest", "LeftUpperArm"])
	expect(recorded(bot)[0].transform.origin, HEAD, 0.01)


func test_physical_bones_are_hitboxes_and_not_cover() -> void:
	var skeleton := Figure.new()
	var ragdoll := PhysicalBoneSimulator3D.new()
	skeleton.add_child(ragdoll)
	var head := PhysicalBone3D.new()
	head.set(&"bone_name", "Head")
	add_body(ragdoll, head, Vector3.ZERO, box(Vector3.ONE * 0.4))
	head.body_offset = Transform3D(Basis.IDENTITY, Vector3(0, 0.2, 0))
	var other := add_character("Other", Vector3(5, 0, -12), skeleton)
	await shoot_at(Vector3(5, 1.78, -12))
	expect([recorded(other).size(), recorded(other)[0].is_box, only("hit").zone], [1, true, &"head"])
	expect(recorded(other)[0].transform.origin, Vector3(5, 1.78, -12), 0.02)


func test_hitboxes_follow_a_modifier() -> void:
	var lean := Lean.new()
	bot.get_node("Skeleton").add_child(lean)
	await shoot_at(HEAD + Vector3.RIGHT)
	expect([only("hit").zone, only("impact").zone], [&"head", &"head"])
	lean.active = false
	await play(3)
	expect(recorded(bot)[0].transform.origin, HEAD, 0.02)


func test_a_rocket_meets_a_crate_where_it_is_by_then() -> void:
	var hull := ConvexPolygonShape3D.new()
	hull.points = BoxMesh.new().get_faces()
	var wedge := ConvexPolygonShape3D.new()
	wedge.points = Array(hull.points).filter(func(corner): return corner.x < 0 or corner.y < 0)
	var barrel := CylinderShape3D.new()
	barrel.height = 1
	gun.weapon = &"rocket"
	gun.aim_point = Vector3(20, 1.58, 0)
	for shape in [box(Vector3.ONE), hull, barrel, wedge]:
		for arrives in [false, true]:
			var crate := RigidBody3D.new()
			crate.gravity_scale = 0
			crate.set_meta(&"tracerline_material", "wood")
			add_body(world, crate, Vector3(8.5, 1.58, 3 if arrives else 0), shape)
			await shoot_at(HEAD, 10)
			crate.linear_velocity = Vector3(0, 0, -9)
			await play(20)
			crate.linear_velocity = Vector3.ZERO
			await play(30)
			expect([count("strike"), count("impact"), count("retract")], [int(arrives), int(arrives), 0])
			if arrives:
				expect(
					[only("strike").collider, only("impact").collider, only("impact").material], [crate, crate, &"wood"]
				)
				expect(only("strike").position.x, 8.0, 0.01)
				expect(only("strike").target >= 0, shape != wedge)
			crate.free()
	expect(printed.lines, [])


func test_walls_come_and_go_in_mid_flight() -> void:
	gun.weapon = &"rocket"
	gun.aim_point = Vector3(20, 1.58, 0)
	var first := add_wall(world, Vector3(4, 1.58, 0), Vector3.ONE)
	await shoot_at(HEAD, 10)
	first.free()
	var second := add_wall(world, Vector3(7, 1.58, 0), Vector3.ONE)
	await play(40)
	expect([only("strike").collider, only("impact").collider], [second, second])


func test_a_body_off_the_mask_is_no_cover() -> void:
	var crate := add_body(world, AnimatableBody3D.new(), Vector3(0, 1.6, -6), box(Vector3.ONE * 3))
	await shoot_at(HEAD)
	expect(count("hit"), 0)
	crate.collision_layer = 2
	await play(3)
	await shoot_at(HEAD)
	expect(count("hit"), 1)


func add_pool(kind: TracerlinePool.Kind, cue: StringName) -> TracerlinePool:
	var pool := TracerlinePool.new()
	var copy := Node3D.new()
	pool.scene = PackedScene.new()
	pool.scene.pack(copy)
	copy.free()
	pool.kind = kind
	pool.cue = cue
	pool.size = 2
	session.add_child(pool)
	return pool


func shown(pool: TracerlinePool) -> Array:
	return pool.get_children(true).filter(func(copy): return copy.visible).map(func(copy): return copy.global_position)


func test_pools() -> void:
	var rockets := add_pool(TracerlinePool.Kind.MODEL, &"rocket")
	var dents := add_pool(TracerlinePool.Kind.DECAL, &"dent")
	var sparks := add_pool(TracerlinePool.Kind.IMPACT, &"")
	session.weapons[1].impacts = {"default": "dent"}
	sparks.lifetime = 0.2
	dents.lifetime = 60
	await restart()
	var crate := add_body(world, AnimatableBody3D.new(), Vector3(5.5, 1.58, 0), box(Vector3.ONE))
	gun.aim_point = crate.position
	await shoot_at(HEAD, 5)
	expect([shown(rockets).size(), shown(dents).size(), shown(sparks).size()], [0, 0, 1])
	gun.weapon = &"rocket"
	await shoot_at(HEAD, 22)
	expect(shown(rockets)[0], Vector3(3.5, 1.58, 0), 0.2)
	await play(12)
	expect([shown(rockets).size(), shown(dents).size(), shown(sparks).size()], [0, 1, 1])
	crate.position.y += 1
	await play(15)
	expect(shown(dents)[0], Vector3(5, 2.58, 0), 0.01)
	expect(shown(sparks), [])

	session.server.judge = func(_shot, verdict): verdict.refuse = true
	add_wall(world, Vector3(0.6, 1.58, 0), Vector3.ONE)
	session.weapons[1].speed = 0
	await restart()
	await shoot_at(HEAD)
	expect([count("impact"), count("retract"), shown(dents).size()], [1, 1, 0])


func test_a_steady_frame_makes_no_object() -> void:
	session.default_effects = false
	await restart()
	for event in [session.server.hit, session.server.strike, session.client.impact]:
		event.disconnect(event.get_connections()[0].callable)
	var its_gun: TracerlineGun = bot.get_node("Gun")
	its_gun.aim_point = Vector3(0, 1.3, 0)
	its_gun.trigger_down = true
	await play(30)
	# Every object's id holds a count of all that were made before it.
	var made_before := func(): return (RefCounted.new().get_instance_id() >> 24) & 0xffffffff
	var first: int = made_before.call()
	await create_timer(1).timeout
	# The timer, the wait for it, and the count itself.
	expect(made_before.call() - first, 3)
	expect(session.client.pool_counts().peak > 0, true)


func test_the_rewind_overlay_and_the_recorder() -> void:
	session.show_rewinds = true
	session.recording_path = "user://match.tlr"
	await restart()
	await shoot_at(HEAD)
	var ghost := session.get_node("Rewinds").get_child(0)
	expect(ghost.get_child_count(), 13)
	expect(ghost.get_child(0).global_position, HEAD, 0.02)
	world.remove_child(session)
	expect(FileAccess.get_file_as_bytes("user://match.tlr").size() > 1000, true)
	session.free()


func test_mistakes_are_logged_once_and_the_rest_goes_on() -> void:
	var broken := weapon(&"broken", 5)
	broken.more_keys = "damge = 3"
	session.weapons.append(broken)
	session.weapons_file = "res://absent.toml"
	add_pool(TracerlinePool.Kind.BLAST, &"").scene = null
	bot.get_node("Gun").weapon = &"bow"
	var blob := add_character("Blob", Vector3(9, 0, 0), Skeleton3D.new())
	await restart()
	await restart()
	await shoot_at(HEAD)
	expect(count("hit"), 1)
	var causes := ["`broken`: line", "no weapons file", "no `scene`", "no weapon is named `bow`", "it lacks head"]
	expect(causes.map(printed.count), [1, 1, 1, 1, 1])
	expect(session._get_configuration_warnings().size(), 2)
	expect(blob.get_node("Actor")._get_configuration_warnings().size(), 1)


class Lean:
	extends SkeletonModifier3D

	func _process_modification() -> void:
		var head := get_skeleton().find_bone("Head")
		get_skeleton().set_bone_pose_position(head, get_skeleton().get_bone_pose_position(head) + Vector3.RIGHT)
