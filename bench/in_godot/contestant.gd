extends SceneTree
## One scheme on one side, in a process of its own. It plays a frame for each line that it is sent, and answers each.

const Battle := preload("battle.gd")
const Options := preload("options.gd")
const Scheme := preload("scheme.gd")

## The schemes whose scripts have other names.
const SCRIPTS: Dictionary = {"nothing": "scheme", "pool": "scenes"}

var _scheme: Scheme
## Its first answer: its port.
var _greeting: int


func _initialize() -> void:
	var kind: String = Options.text("scheme")
	var ticks: int = Options.text("ticks").to_int() + 8
	_scheme = load("%s/%s.gd" % [get_script().resource_path.get_base_dir(), SCRIPTS.get(kind, kind)]).new()
	_scheme.name = "Scheme"
	_scheme.set(&"is_pooled", kind == "pool")
	_scheme.is_server = Options.text("side") == "server"
	_scheme.battle = Battle.new(Options.text("load"), ticks, Options.text("crates").to_int(), Options.has("frozen"))
	_scheme.battle.name = "Battle"
	_scheme.found = {} if Options.has("note-hits") else null
	_greeting = _connect() if kind in ["ours", "floor"] else 0
	root.add_child(_scheme.battle)
	root.add_child(_scheme)


## This comes between a frame's tick and its drawing, so one answer follows another by a whole frame's work.
func _process(_delta: float) -> bool:
	_answer(_greeting)
	_greeting = 0
	var order: String = OS.read_string_from_stdin(16).strip_edges()
	while order == "counts":
		_answer({"in_flight": _scheme.in_flight(), "hits": _scheme.hits, "found": _scheme.found})
		order = OS.read_string_from_stdin(16).strip_edges()
	return order != "frame"


func _answer(value: Variant) -> void:
	print("=", JSON.stringify(value))


func _connect() -> int:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	if _scheme.is_server:
		peer.set_bind_ip("127.0.0.1")
		peer.create_server(0)
	else:
		peer.create_client("127.0.0.1", Options.text("port").to_int())
	# The processes take turns, and ENet must not mistake that for congestion.
	peer.peer_connected.connect(
		func(id: int) -> void:
			peer.get_peer(id).throttle_configure(5000, 32, 0)
			peer.get_peer(id).set_timeout(1000, 600000, 600000)
	)
	get_multiplayer().multiplayer_peer = peer
	return peer.host.get_local_port()
