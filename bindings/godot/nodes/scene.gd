@tool
extends RefCounted
## What the nodes share: finding each other, ids, and complaints.

const SESSIONS: StringName = &"_tracerline_sessions"
const GUNS: StringName = &"_tracerline_guns"
const COMPLAINTS: StringName = &"_tracerline_complaints"
## Peer ids have 31 bits, so an id with the next one set is no player's.
const NO_PLAYER: int = 1 << 31


static func share_world(one: Node, other: Node) -> bool:
	return one.get_viewport().find_world_3d() == other.get_viewport().find_world_3d()


static func review_guns(changed: Node) -> void:
	if changed.is_inside_tree() and not Engine.is_editor_hint():
		changed.get_tree().call_group(SESSIONS, &"review_guns")


## An id that is the same on every machine where the node has the same path, as its RPCs need too.
static func id_from_path(node: Node) -> int:
	var api: SceneMultiplayer = node.multiplayer as SceneMultiplayer
	var root: Node = node.get_node_or_null(api.root_path) if api != null else null
	var path: NodePath = node.get_path() if root == null else root.get_path_to(node)
	return NO_PLAYER | (str(path).hash() & (NO_PLAYER - 1))


## The nearest physics body above a node. With none it is the node's scene, or else its parent.
static func character_of(node: Node) -> Node:
	var branch: Node = node.get_parent()
	while branch != null and branch is not Viewport:
		if branch is CharacterBody3D or branch is RigidBody3D:
			return branch
		branch = branch.get_parent()
	if node.owner != null and node.owner != node.get_tree().current_scene:
		return node.owner
	return node.get_parent() if node.get_parent() is Node3D and node.get_parent() != node.owner else node


## The node of a class that is nearest to a node, within its character or above it.
static func find_near(node: Node, type: String) -> Node:
	var character: Node = character_of(node)
	var branch: Node = node
	while branch != null:
		if branch.is_class(type):
			return branch
		if branch == character or character.is_ancestor_of(branch):
			var found: Array[Node] = branch.find_children("*", type, true, false)
			if not found.is_empty():
				return found[0]
		branch = branch.get_parent()
	return null


## Logs a mistake, once for each node.
static func complain(node: Node, mistake: String) -> void:
	var told: Dictionary = node.get_meta(COMPLAINTS, {})
	if not told.has(mistake):
		told[mistake] = true
		node.set_meta(COMPLAINTS, told)
		push_warning("Tracerline: %s: %s" % [node.get_path() if node.is_inside_tree() else node.name, mistake])


## A shape's edges, seen through whatever covers them.
static func outline(shape: Shape3D, color: Color) -> MeshInstance3D:
	var paint: StandardMaterial3D = StandardMaterial3D.new()
	paint.albedo_color = color
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	paint.no_depth_test = true
	var drawn: MeshInstance3D = MeshInstance3D.new()
	drawn.mesh = shape.get_debug_mesh()
	drawn.material_override = paint
	drawn.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return drawn
