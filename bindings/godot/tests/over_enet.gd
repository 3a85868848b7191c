extends "scenery.gd"
## Runs the demo as it is, until each player has been seen to hit the other ten times.

var seen := {"hit": 0, "confirm": 0, "impact": 0}


func run() -> void:
	Engine.max_fps = 120
	var demo: Node = load("res://main.tscn").instantiate()
	root.add_child(demo)
	var me := demo.multiplayer.get_unique_id()
	demo.shots.server.hit.connect(func(hit): seen.hit += int(hit.shooter != me))
	demo.shots.client.confirm.connect(func(hit): seen.confirm += int(hit.target != me))
	demo.shots.client.impact.connect(func(impact): seen.impact += int(impact.target == me))
	if demo.multiplayer.is_server():
		var file := FileAccess.open("res://port", FileAccess.WRITE)
		file.store_string(str(demo.peer.host.get_local_port()))
		file.close()
		await demo.multiplayer.peer_disconnected
		expect([seen.hit >= 10, seen.confirm >= 10, seen.impact > 0], [true, true, true])
	else:
		while seen.confirm < 10 or seen.impact < 10:
			await process_frame
		expect(seen.hit, 0)
		demo.peer.close()
	print("%s: %s" % ["server" if me == 1 else "client", seen])
	demo.free()
