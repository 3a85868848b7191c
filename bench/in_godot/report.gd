extends RefCounted
## Turns the benchmark's times into costs, ratios, tables and a chart.

const SIDES: Array[String] = ["server", "client"]
const SCHEMES: Dictionary = {
	"ours": "Tracerline",
	"ours+crates": "+ 20 moving crates",
	"ours+hulls": "+ 20 moving hulls",
	"floor": "floor",
	"array": "array",
	"array_with_nodes": "array, Area3D nodes",
	"pool": "pool",
	"scenes": "scenes",
}
const MARK: String = "<!-- %sgodot -->"


## Each round's time less that of the empty scene in the same round: the median and the quartiles, in microseconds.
static func costs(times: Dictionary) -> Dictionary:
	var found: Dictionary = {"empty_scene": _spread(times["nothing server"])}
	for key: String in times:
		var scheme: String = key.get_slice(" ", 0)
		if not scheme.begins_with("nothing"):
			var empty: Array = times["nothing" + key.trim_prefix(scheme.get_slice("+", 0))]
			var extra: Array = range(empty.size()).map(
				func(index: int) -> float: return times[key][index] - empty[index]
			)
			found.get_or_add(key.get_slice(" ", 1), {})[scheme] = _spread(extra)
	return found


static func ratios(loads: Dictionary) -> Dictionary:
	var found: Dictionary = {"godot_vs_script": INF, "moving_bodies": 0.0}
	for load_name: String in loads:
		for side: String in SIDES:
			var cost: Dictionary = loads[load_name][side]
			var ours: float = cost["ours"]["median"]
			var script: float = minf(cost["array"]["median"], cost["array_with_nodes"]["median"])
			found["godot_vs_script"] = minf(found["godot_vs_script"], script / ours)
			found["moving_bodies"] = maxf(found["moving_bodies"], cost["ours+crates"]["median"] / ours)
			if load_name == "2000":
				var faster: float = minf(cost["scenes"]["median"], cost["pool"]["median"])
				found["godot_vs_scenes"] = minf(found.get("godot_vs_scenes", INF), faster / ours)
				var least: float = maxf(cost["floor"]["median"], 1.0)
				found["floor_vs_scenes"] = minf(found.get("floor_vs_scenes", INF), faster / least)
	return found


static func tables(results: Dictionary) -> String:
	var lines: PackedStringArray = []
	if results.has("loads"):
		lines.append("Milliseconds a frame: the median, and the quartiles.\n")
		lines.append("| load | side | %s | array over ours |" % " | ".join(SCHEMES.values()))
		lines.append("|" + "---|".repeat(SCHEMES.size() + 3))
		for load_name: String in results["loads"]:
			for side: String in SIDES:
				var cost: Dictionary = results["loads"][load_name][side]
				var cells: Array = SCHEMES.keys().map(func(key: String) -> String: return _cell(cost[key]))
				var ratio: float = cost["array"]["median"] / cost["ours"]["median"]
				lines.append("| %s | %s | %s | %.1f |" % [_title(load_name), side, " | ".join(cells), ratio])
		lines.append_array(["", "| key | what, at its worst | measured |", "|---|---|---|"])
		var found: Dictionary = results["ratios"]
		lines.append(_ratio(found, "godot_vs_scenes", "the faster of scenes and pool over ours, at 2,000"))
		lines.append(_ratio(found, "floor_vs_scenes", "the same over the floor"))
		lines.append(_ratio(found, "godot_vs_script", "the faster array over ours"))
		lines.append(_ratio(found, "moving_bodies", "ours with the crates over ours without"))
		lines.append("")
	if results.has("kept"):
		lines.append_array(["| others are drawn by | hits on screen | `kept` | without claims |", "|---|---|---|---|"])
		for drawing: String in results["kept"]:
			var without: float = results.get("kept_without_claims", {}).get(drawing, NAN)
			var shown: int = results["kept_counts"][drawing]["shown"]
			lines.append("| %s | %d | %.3f | %.3f |" % [drawing, shown, results["kept"][drawing], without])
		lines.append("")
	if results.has("same_hits"):
		var line: String = "The rivals share at least %.1f %% of our hits on still figures, by zone, and %.1f %% on"
		lines.append(line % [100 * results["same_hits"]["frozen"], 100 * results["same_hits"]["running"]])
		lines.append("figures that run.")
	lines.append("Measured on %s." % results["machine"])
	return "\n".join(lines)


## Puts the tables between the page's marks, and the chart beside the page.
static func publish(results: Dictionary, page: String) -> bool:
	var text: String = FileAccess.get_file_as_string(page)
	var start: int = text.find(MARK % "")
	var end: int = text.find(MARK % "/")
	if start < 0 or end < start or not results.has("loads") or not results.has("kept"):
		printerr("error: to publish, run every part, and give a page with %s and %s" % [MARK % "", MARK % "/"])
		return false
	var filled: String = "%s%s\n%s\n\n%s" % [text.left(start), MARK % "", tables(results), text.substr(end)]
	var chart: String = page.get_base_dir().path_join("godot.svg")
	return _write(page, filled) and _write(chart, _chart(results["loads"]))


static func _write(path: String, text: String) -> bool:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		printerr("error: cannot write %s: %s" % [path, error_string(FileAccess.get_open_error())])
	return file != null and file.store_string(text)


static func _spread(values: Array) -> Dictionary:
	var sorted: Array = values.duplicate()
	sorted.sort()
	var at: Callable = func(share: float) -> float: return roundf(sorted[roundi(share * (sorted.size() - 1))])
	return {"median": at.call(0.5), "low": at.call(0.25), "high": at.call(0.75)}


static func _cell(cost: Dictionary) -> String:
	return "%.2f (%.2f–%.2f)" % [cost["median"] / 1000.0, cost["low"] / 1000.0, cost["high"] / 1000.0]


static func _title(load_name: String) -> String:
	return "640 rifle shots a second" if load_name == "rifle" else "%s slow bullets" % load_name


static func _ratio(found: Dictionary, key: String, what: String) -> String:
	return "| `%s` | %s | %.2f |" % [key, what, found.get(key, NAN)]


static func _chart(loads: Dictionary) -> String:
	var height: int = 220 * loads.size() + 40
	var svg: String = (
		'<svg xmlns="http://www.w3.org/2000/svg" width="856" height="%d" viewBox="0 0 856 %d"\n' % [height, height]
	)
	svg += ' font-family="sans-serif" font-size="13" fill="#1f2328" role="img">\n'
	svg += '<title>The cost of bullets in Godot</title>\n<rect width="100%" height="100%" fill="#fff"/>\n'
	var top: int = 16
	for load_name: String in loads:
		for side: String in SIDES:
			svg += '<g transform="translate(%d %d)">\n' % [16 + 420 * SIDES.find(side), top]
			svg += '<text y="13" font-weight="bold">%s: %s, ms a frame</text>\n' % [_title(load_name), side]
			svg += _bars(loads[load_name][side]) + "</g>\n"
		top += 220
	var note: String = "Shorter is better. Bars are medians, and lines span the quartiles."
	return svg + '<text x="16" y="%d" dy="6" fill="#59636e">%s</text>\n</svg>\n' % [top, note]


static func _bars(cost: Dictionary) -> String:
	var scale: float = 215.0 / SCHEMES.keys().map(func(scheme: String) -> float: return cost[scheme]["high"]).max()
	var svg: String = ""
	for row: int in SCHEMES.size():
		var scheme: String = SCHEMES.keys()[row]
		var own: Dictionary = cost[scheme]
		svg += '<g transform="translate(140 %d)">' % (22 * (row + 1))
		svg += '<text x="-8" y="13" text-anchor="end">%s</text>\n' % SCHEMES[scheme]
		svg += (
			'<rect width="%.1f" height="16" fill="%s"/>'
			% [own["median"] * scale, "#e8590c" if scheme.begins_with("ours") else "#adb5bd"]
		)
		svg += '<path d="M%.1f 8H%.1f" stroke="#1f2328"/>\n' % [own["low"] * scale, own["high"] * scale]
		svg += '<text x="%.1f" dx="6" y="13">%.2f</text></g>\n' % [own["high"] * scale, own["median"] / 1000.0]
	return svg
