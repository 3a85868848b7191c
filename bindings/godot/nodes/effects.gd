extends Node
## Hands a client's effects to the pools. It listens only to the signals that some pool needs.

const Scene := preload("scene.gd")

## A kind, a cue, a scene, a size and a lifetime.
const DEFAULTS: Array[Array] = [
	[TracerlinePool.Kind.FLASH, &"", preload("effects/flash.tscn"), 16, 0.04],
	[TracerlinePool.Kind.IMPACT, &"", preload("effects/sparks.tscn"), 32, 0.4],
	[TracerlinePool.Kind.IMPACT, &"target", preload("effects/blood.tscn"), 16, 0.4],
	[TracerlinePool.Kind.DECAL, &"", preload("effects/hole.tscn"), 128, 20.0],
	[TracerlinePool.Kind.BLAST, &"", preload("effects/blast.tscn"), 8, 0.8],
]

var _client: TracerlineClient
var _pools: Array[TracerlinePool] = []
## For each kind, its pools by cue.
var _tables: Array[Dictionary] = [{}, {}, {}, {}, {}]


func _init(client: TracerlineClient) -> void:
	_client = client


func start(given: Array[Node], with_defaults: bool) -> void:
	for pool: TracerlinePool in given:
		if pool.get_parent() == self:
			continue
		if pool.fault() != "":
			Scene.complain(pool, pool.fault())
		else:
			_add(pool)
	var served: Array = _tables.map(func(table: Dictionary) -> bool: return table.has(&""))
	for row: Array in DEFAULTS if with_defaults else []:
		if not served[row[0]] and not _tables[row[0]].has(row[1]):
			_add_default(row)
	_listen(_client.muzzle, _on_muzzle, [TracerlinePool.Kind.FLASH])
	_listen(_client.impact, _on_impact, [TracerlinePool.Kind.IMPACT, TracerlinePool.Kind.DECAL])
	_listen(_client.blast, _on_blast, [TracerlinePool.Kind.BLAST])
	_listen(_client.retract, _on_retract, [TracerlinePool.Kind.DECAL])
	_listen(_client.activate, _on_activate, [TracerlinePool.Kind.MODEL])
	_listen(_client.release, _on_release, [TracerlinePool.Kind.MODEL])


func stop() -> void:
	for pool: Variant in _pools:
		if is_instance_valid(pool) and pool.get_parent() == self:
			pool.queue_free()
		elif is_instance_valid(pool):
			pool.fill()
	_pools.clear()
	for connection: Dictionary in get_incoming_connections():
		if connection["signal"].get_object() == _client:
			connection["signal"].disconnect(connection["callable"])
	for table: Dictionary in _tables:
		table.clear()


func has_model(weapon: StringName) -> bool:
	return _find(TracerlinePool.Kind.MODEL, weapon) != null


func advance(delta: float) -> void:
	for pool: Variant in _pools:
		if is_instance_valid(pool):
			pool.advance(delta, _client)


func _add(pool: TracerlinePool) -> void:
	if _tables[pool.kind].has(pool.cue):
		Scene.complain(pool, "another pool has the same kind and cue, so this one is not used")
		return
	_tables[pool.kind][pool.cue] = pool
	_pools.append(pool)
	pool.fill()


func _add_default(row: Array) -> void:
	var pool: TracerlinePool = TracerlinePool.new()
	pool.kind = row[0]
	pool.cue = row[1]
	pool.scene = row[2]
	pool.size = row[3]
	pool.lifetime = row[4]
	add_child(pool)
	_add(pool)


func _listen(to: Signal, handler: Callable, kinds: Array) -> void:
	if kinds.any(func(kind: TracerlinePool.Kind) -> bool: return not _tables[kind].is_empty()):
		to.connect(handler)


func _find(kind: TracerlinePool.Kind, cue: StringName, otherwise: StringName = &"") -> TracerlinePool:
	var table: Dictionary = _tables[kind]
	var pool: Variant = table.get(cue, table.get(otherwise, table.get(&"")))
	return pool if is_instance_valid(pool) else null


func _show(pool: TracerlinePool, turn: Basis, event: TracerlineEvent) -> void:
	if pool != null:
		pool.show_at(Transform3D(turn, event.position), event)


## The turn that takes one axis to a direction.
func _along(axis: Vector3, direction: Vector3) -> Basis:
	return Basis.IDENTITY if direction.is_zero_approx() else Basis(Quaternion(axis, direction.normalized()))


func _on_muzzle(shot: TracerlineEvent) -> void:
	_show(_find(TracerlinePool.Kind.FLASH, shot.weapon), _along(Vector3.FORWARD, shot.direction), shot)


func _on_impact(impact: TracerlineEvent) -> void:
	var turn: Basis = _along(Vector3.UP, impact.normal)
	_show(_find(TracerlinePool.Kind.IMPACT, impact.cue, impact.material), turn, impact)
	if impact.material != &"target":
		_show(_find(TracerlinePool.Kind.DECAL, impact.cue, impact.material), turn, impact)


func _on_blast(blast: TracerlineEvent) -> void:
	_show(_find(TracerlinePool.Kind.BLAST, blast.weapon), Basis.IDENTITY, blast)


func _on_retract(event: TracerlineEvent) -> void:
	for pool: Variant in _tables[TracerlinePool.Kind.DECAL].values():
		if is_instance_valid(pool):
			pool.withdraw(event)


func _on_activate(event: TracerlineEvent) -> void:
	var pool: TracerlinePool = _find(TracerlinePool.Kind.MODEL, event.weapon)
	if pool != null:
		pool.show_at(_client.tracer_transform(event.slot, event.generation), event)


func _on_release(event: TracerlineEvent) -> void:
	for pool: Variant in _pools:
		if is_instance_valid(pool) and pool.kind == TracerlinePool.Kind.MODEL:
			pool.withdraw(event)
