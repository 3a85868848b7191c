extends RefCounted
## Another Godot that runs a script of this project. Lines that it starts with `=` are its answers, in JSON.

var _pipe: FileAccess
var _errors: FileAccess
var _id: int


func _init(script: String, frames_a_second: int, arguments: Array) -> void:
	var project: String = ProjectSettings.globalize_path("res://")
	var engine: Array = ["--headless", "--no-header", "--path", project, "--fixed-fps", str(frames_a_second)]
	var path: String = get_script().resource_path.get_base_dir().path_join(script)
	# Its errors join its answers, so that neither pipe can fill up unread.
	var shell: Array = ["-c", 'exec "$0" "$@" 2>&1', OS.get_environment("GODOT")]
	var started: Dictionary = OS.execute_with_pipe("sh", shell + engine + ["--script", path, "--"] + arguments)
	_pipe = started["stdio"]
	_errors = started["stderr"]
	_id = started["pid"]


## Null if it has stopped.
func answer() -> Variant:
	var line: String = _pipe.get_line()
	while not line.begins_with("="):
		if line == "" and not OS.is_process_running(_id):
			push_error("a process stopped with no answer")
			return null
		printerr(line)
		line = _pipe.get_line()
	return JSON.parse_string(line.substr(1))


func ask(order: String) -> Variant:
	_pipe.store_line(order)
	return answer()


## The processor time that all its threads have had, as Linux counts it.
func microseconds() -> float:
	var total: float = 0.0
	for thread: String in DirAccess.get_directories_at("/proc/%d/task" % _id):
		var file: FileAccess = FileAccess.open("/proc/%d/task/%s/schedstat" % [_id, thread], FileAccess.READ)
		total += file.get_line().get_slice(" ", 0).to_int() / 1000.0
	return total


func stop() -> void:
	if OS.is_process_running(_id):
		OS.kill(_id)
