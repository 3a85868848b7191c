extends "scenery.gd"
## Runs the demo as it is, until the client has hit and been hit, has restarted its session, and has done so again.

var seen := {"hit": 0, "confirm": 0, "impact": 0, "joined": 0, "left": 0}


func run() -> void:
	Engine.max_fps = 120
	var demo: Node = load("res://addons/tracerline/demo/main.tscn").instantiate()
	root.add_child(demo)
	var me := demo.multiplayer.get_unique_id()
	var session: TracerlineSession = demo.session
	session.server.hit.connect(func(hit): seen.hit += int(hit.claimed and hit.shooter != me))
	session.client.confirm.connect(func(hit): seen.confirm += int(hit.target != me))
	session.client.impact.connect(func(impact): seen.impact += int(impact.target == me))
	session.player_joined.connect(func(id): seen.joined += int(id != me))
	session.player_left.connect(func(id): seen.left += int(id != me))
	if demo.multiplayer.is_server():
		var file := FileAccess.open("res://port", FileAccess.WRITE)
		file.store_string(str(demo.peer.host.get_local_port()))
		file.close()
		await demo.multiplayer.peer_disconnected
		await process_frame
		expect([seen.hit >= 6, seen.joined, seen.left], [true, 2, 2])
		expect(session.client.actor_id(), -1 if "--dedicated" in OS.get_cmdline_user_args() else 1)
	else:
		await exchange_hits()
		demo.remove_child(session)
		await create_timer(0.2).timeout
		demo.add_child(session)
		await exchange_hits()
		expect(seen.hit, 0)
		demo.peer.close()
	print("%s: %s" % ["server" if me == 1 else "client", seen])
	demo.free()


func exchange_hits() -> void:
	var before := seen.duplicate()
	while seen.confirm < before.confirm + 3 or seen.impact < before.impact + 3:
		await process_frame
