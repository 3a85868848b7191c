extends "scenery.gd"
## Runs each `test_` method, or those that hold the word after `--`, in a new world from `set_up`.

var world: SubViewport
## Each signal's events since the last shot, by its name.
var heard := {}
var printed := Printed.new()


class Printed:
	extends Logger
	## The errors and warnings of this test.
	var lines: Array[String] = []

	func _log_error(_function, _file, _line, code: String, rationale: String, _notify, _type, _traces) -> void:
		lines.append(code + rationale)

	func count(words: String) -> int:
		return lines.filter(func(line): return words in line).size()


func run() -> void:
	var tests := 0
	var words := OS.get_cmdline_user_args()
	OS.add_logger(printed)
	for method in get_method_list():
		if method.name.begins_with("test_") and (words.is_empty() or words[0] in method.name):
			printed.lines.clear()
			heard.clear()
			await set_up()
			await call(method.name)
			# A test that silences errors must get to its end, since a script error would be silent too.
			expect(Engine.print_error_messages, true)
			world.free()
			tests += 1
	OS.remove_logger(printed)
	print("%d tests" % tests)
	expect(tests > 0, true)


func set_up() -> void:
	world = new_world()


func count(name: String) -> int:
	return heard.get(name, []).size()


func only(name: String) -> TracerlineEvent:
	expect("%s %d" % [name, count(name)], name + " 1")
	return heard[name][0]
