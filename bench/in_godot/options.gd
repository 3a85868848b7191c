extends RefCounted
## The arguments after `--`.


static func text(key: String, otherwise: String = "") -> String:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % key):
			return argument.get_slice("=", 1)
	return otherwise


static func has(flag: String) -> bool:
	return "--" + flag in OS.get_cmdline_user_args()
