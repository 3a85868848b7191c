extends MultiplayerPeerExtension
## An ENet connection between two processes that holds every packet back, in game time.
##
## Neither process may get further ahead of the other than the delay, so a busy machine changes nothing.

const ONE_WAY: float = 0.06
const PATIENCE_MSEC: int = 60000

## The game's time, which its frames move on.
var time: float = 0.0

var _enet: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
var _other: int = 0
var _others_time: float = 0.0
## Each is the time that it is due, and its bytes.
var _held: Array[Array] = []
var _is_announced: bool = false


## With port 0 it is the server. Returns its own port.
func open(port: int) -> int:
	if port == 0:
		_enet.set_bind_ip("127.0.0.1")
		_enet.create_server(0)
	else:
		_enet.create_client("127.0.0.1", port)
	_enet.peer_connected.connect(_on_connected)
	return _enet.host.get_local_port()


func _on_connected(id: int) -> void:
	_other = id
	_enet.get_peer(id).set_timeout(1000, PATIENCE_MSEC, PATIENCE_MSEC)


func _poll() -> void:
	var deadline: int = Time.get_ticks_msec() + PATIENCE_MSEC
	if _other != 0:
		_put_packet_script([])
	_take()
	while _other == 0 or _others_time + ONE_WAY <= time:
		if Time.get_ticks_msec() > deadline:
			OS.kill(OS.get_process_id())
		OS.delay_usec(200)
		_take()
	if not _is_announced:
		_is_announced = true
		peer_connected.emit(_other)


func _take() -> void:
	_enet.poll()
	while _enet.get_available_packet_count() > 0:
		var bytes: PackedByteArray = _enet.get_packet()
		_others_time = bytes.decode_double(0)
		if bytes.size() > 8:
			_held.append([_others_time + ONE_WAY, bytes.slice(8)])


func _put_packet_script(bytes: PackedByteArray) -> Error:
	return _enet.put_packet(PackedFloat64Array([time]).to_byte_array() + bytes)


func _get_available_packet_count() -> int:
	return int(not _held.is_empty() and _held[0][0] <= time)


func _get_packet_script() -> PackedByteArray:
	return _held.pop_front()[1]


func _get_packet_peer() -> int:
	return _other


func _get_packet_channel() -> int:
	return 0


func _get_packet_mode() -> TransferMode:
	return TRANSFER_MODE_RELIABLE


func _get_unique_id() -> int:
	return _enet.get_unique_id()


func _is_server() -> bool:
	return _enet.get_unique_id() == 1


func _get_connection_status() -> ConnectionStatus:
	return CONNECTION_CONNECTED if _is_announced or _is_server() else CONNECTION_CONNECTING


func _is_server_relay_supported() -> bool:
	return false


func _set_target_peer(_id: int) -> void:
	pass


func _set_transfer_channel(_channel: int) -> void:
	pass


func _set_transfer_mode(_mode: TransferMode) -> void:
	pass


func _close() -> void:
	_enet.close()
