@tool
extends RefCounted
## Joins a session's weapons into the text of one weapons file.


## A part that is at fault is left out, and named in `faults`.
static func compose(weapons: Array, file: String, materials: Dictionary, faults: PackedStringArray) -> String:
	var parts: Array[Array] = []
	if file != "" and FileAccess.file_exists(file):
		parts.append([file, read(file)])
	elif file != "":
		faults.append("there is no weapons file %s" % file)
	for weapon: TracerlineWeapon in weapons:
		if weapon != null:
			parts.append(["the weapon `%s`" % weapon.name, weapon.to_toml()])
	if parts.is_empty():
		faults.append("it has no weapons: add some to `weapons`, or choose a `weapons_file`")
	for material: Variant in materials:
		var table: String = "[material.%s]\nresistance = %s" % [JSON.stringify(str(material)), materials[material]]
		parts.append(["the material `%s`" % material, table])
	var text: String = ""
	for part: Array in parts:
		var fault: String = TracerlineServer.weapons_fault(text + part[1])
		if fault == "":
			text += part[1] + "\n"
		else:
			# Alone, the line that it names is the part's own.
			var alone: String = TracerlineServer.weapons_fault(part[1])
			faults.append("%s: %s" % [part[0], alone if alone != "" and text != "" else fault])
	return text


static func read(file: String) -> String:
	var bytes: PackedByteArray = FileAccess.get_file_as_bytes(file)
	var is_utf16: bool = bytes.size() >= 2 and bytes.decode_u16(0) in [0xfeff, 0xfffe]
	return bytes.get_string_from_utf16() if is_utf16 else bytes.get_string_from_utf8()
