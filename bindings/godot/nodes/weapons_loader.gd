@tool
class_name TracerlineWeaponsLoader
extends ResourceFormatLoader
## Makes each weapons file a resource, so that an export takes it along. Other TOML files are left alone.

const Armoury := preload("armoury.gd")


func _get_recognized_extensions() -> PackedStringArray:
	return ["toml"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	if path.get_extension() != "toml":
		return ""
	# An export leaves text files out.
	return "Resource" if _is_weapons_file(path) else "TextFile"


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if not _is_weapons_file(path):
		return ERR_FILE_UNRECOGNIZED
	return Resource.new()


func _is_weapons_file(path: String) -> bool:
	var weapon_table: RegEx = RegEx.create_from_string(r"(?m)^\s*\[?\s*weapon\s*[.\]=]")
	return weapon_table.search(Armoury.read(path)) != null
