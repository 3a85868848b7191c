extends SceneTree
## Runs the benchmark's processes, and reports. `bench/godot --help` has its options.

const Options := preload("options.gd")
const Process := preload("process.gd")
const Report := preload("report.gd")

const RIVALS: Array[String] = ["array", "array_with_nodes", "pool", "scenes"]
const SIDES: Array[String] = ["server", "client"]
const DRAWINGS: Array[String] = ["synchronizer", "lerp", "interpolation"]
## Long enough for the first bullets to have ended.
const WARM_UP: int = 130
## In each turn. The first frames bring the scheme back into the caches, as if it had the machine to itself.
const UNTIMED_FRAMES: int = 2
const TIMED_FRAMES: int = 4
## What is added to a scheme's name, and to its arguments.
const SCENES: Dictionary = {"": [], "+crates": ["--crates=20"], "+hulls": ["--crates=20", "--hulls"]}
## The share of hits that each rival must find as we do: on the same zone of a figure that stands still, and on the same
## figure while it runs. A rival meets a pose that jumps from tick to tick, and we sweep it.
const LEAST_AGREEMENT: Dictionary = {"frozen": 0.98, "running": 0.85}
const LEAST_KEPT: float = 0.98

var _failed: bool = false


func _initialize() -> void:
	# This stands if a script error cuts the run short.
	quit(1)
	var parts: PackedStringArray = Options.text("parts", "hits,speed,kept").split(",")
	var results: Dictionary = {}
	if "hits" in parts:
		results["same_hits"] = _compare_hits()
	if "speed" in parts and not _failed:
		results["loads"] = {}
		for load_name: String in Options.text("loads", "500,2000,10000,rifle").split(","):
			results["loads"][load_name] = _time(load_name, Options.text("rounds", "41").to_int())
		results["ratios"] = Report.ratios(results["loads"])
	if "kept" in parts:
		_measure_kept(results)
	results["machine"] = "%s, Godot %s" % [OS.get_processor_name(), Engine.get_version_info()["string"]]
	print(JSON.stringify(results, "  ", false) if Options.has("json") else Report.tables(results))
	if Options.text("publish") != "" and not _failed:
		_failed = not Report.publish(results, Options.text("publish"))
	quit(1 if _failed else 0)


func _fail(reason: String) -> void:
	printerr("error: ", reason)
	_failed = true


func _start(scheme: String, side: String, more: Array) -> Process:
	return Process.new("contestant.gd", 60, ["--scheme=" + scheme, "--side=" + side] + more)


func _compare_hits() -> Dictionary:
	var shares: Dictionary = {}
	for scene: String in LEAST_AGREEMENT:
		for load_name: String in ["500", "rifle"]:
			var ours: Dictionary = _find_hits("ours", scene, load_name)
			for rival: String in RIVALS:
				var share: float = _agreement(ours, _find_hits(rival, scene, load_name), scene == "frozen")
				shares[scene] = minf(shares.get(scene, 1.0), share)
				if not share >= LEAST_AGREEMENT[scene]:
					_fail("%s finds only %.3f of our hits, at %s and %s" % [rival, share, load_name, scene])
	return shares


## Those of the shots that were fired from the tenth tick on, and that have ended.
func _find_hits(scheme: String, scene: String, load_name: String) -> Dictionary:
	var ticks: int = 300 if load_name == "500" else 130
	var process: Process = _start(
		scheme, "server", ["--load=" + load_name, "--ticks=%d" % ticks, "--note-hits", "--" + scene]
	)
	process.answer()
	for tick: int in ticks:
		process.ask("frame")
	var found: Dictionary = process.ask("counts")["found"]
	process.stop()
	for shot: String in found.keys():
		if shot.to_int() < 110 or shot.to_int() >= 1200:
			found.erase(shot)
	return found


func _agreement(ours: Dictionary, theirs: Dictionary, by_zone: bool) -> float:
	var same: int = 0
	for shot: String in ours:
		if theirs.has(shot) and (theirs[shot] == ours[shot] if by_zone else theirs[shot][0] == ours[shot][0]):
			same += 1
	return 2.0 * same / (ours.size() + theirs.size())


## The schemes take short turns, so that all meet about the same noise. Within a turn, server and client alternate.
func _time(load_name: String, rounds: int) -> Dictionary:
	printerr("timing ", load_name)
	var processes: Dictionary = _start_all(load_name, WARM_UP + rounds * (UNTIMED_FRAMES + TIMED_FRAMES))
	var pairs: Dictionary = {}
	for key: String in processes:
		pairs.get_or_add(key.get_slice(" ", 0), {})[key] = processes[key]
	var times: Dictionary = {}
	_play(processes, WARM_UP)
	for round_number: int in rounds:
		for pair: Dictionary in pairs.values():
			_play(pair, UNTIMED_FRAMES)
			var before: Array = pair.values().map(func(process: Process) -> float: return process.microseconds())
			_play(pair, TIMED_FRAMES)
			for key: String in pair:
				times.get_or_add(key, []).append((pair[key].microseconds() - before.pop_front()) / TIMED_FRAMES)
	var counts: Dictionary = {}
	for key: String in processes:
		counts[key] = processes[key].ask("counts")
		processes[key].stop()
	var drawn: float = counts["ours client"]["in_flight"]
	if drawn < 0.9 * counts["array client"]["in_flight"] or counts["ours client"]["hits"] == 0:
		_fail("at %s our client has not done its work: %s" % [load_name, counts])
	if counts["floor client"]["hits"] == 0:
		_fail("at %s the floor's client has had no packet" % load_name)
	return Report.costs(times).merged({"in_flight": counts["array client"]["in_flight"], "we_draw": drawn})


func _start_all(load_name: String, ticks: int) -> Dictionary:
	var processes: Dictionary = {}
	for suffix: String in SCENES:
		var more: Array = ["--load=" + load_name, "--ticks=%d" % ticks] + SCENES[suffix]
		var port: int = 0
		for scheme: String in ["nothing", "ours"] + (["floor"] + RIVALS if suffix == "" else []):
			for side: String in SIDES:
				var process: Process = _start(scheme, side, more + ["--port=%d" % port])
				port = process.answer()
				processes["%s%s %s" % [scheme, suffix, side]] = process
	return processes


func _play(processes: Dictionary, frames: int) -> void:
	for frame: int in frames:
		for process: Process in processes.values():
			process.ask("frame")
	# A thread's time is brought up to date when it goes to sleep.
	OS.delay_usec(300)


func _measure_kept(results: Dictionary) -> void:
	var shots: String = "--shots=" + Options.text("shots", "1500")
	for drawing: String in DRAWINGS:
		for key: String in ["kept"] if Options.has("only-claims") else ["kept", "kept_without_claims"]:
			var arguments: Array = ["--drawing=" + drawing, shots, "--claims=%d" % int(key == "kept")]
			var server: Process = Process.new("duel.gd", 60, arguments)
			var client: Process = Process.new("duel.gd", 100, arguments + ["--port=%d" % server.answer()])
			var found: Dictionary = client.answer()
			server.stop()
			client.stop()
			results.get_or_add(key, {})[drawing] = found["kept"] / found["shown"]
			results.get_or_add(key + "_counts", {})[drawing] = found
		if not results["kept"][drawing] >= LEAST_KEPT:
			_fail("with %s, kept is %.3f" % [drawing, results["kept"][drawing]])
