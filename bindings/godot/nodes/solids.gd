extends RefCounted
## A moving body's shapes as the boxes, spheres and capsules that the server can rewind.

## A cylinder becomes a prism with twice as many sides, which is within 2 % of its radius.
const PLANKS: int = 6
## A hull is taken for a box if it comes this near to each corner, as a share of each side. Bevelled edges do.
const BEVEL: float = 0.06


## Pairs of a shape and its transform; none if the shape cannot be made of those.
static func of(shape: Shape3D, place: Transform3D) -> Array:
	if shape is BoxShape3D or shape is SphereShape3D or shape is CapsuleShape3D:
		return [[shape, place]]
	if shape is CylinderShape3D:
		return _of_cylinder(shape, place)
	if shape is ConvexPolygonShape3D and not shape.points.is_empty():
		return _of_hull(shape.points, place)
	return []


static func _of_cylinder(cylinder: CylinderShape3D, place: Transform3D) -> Array:
	var half_angle: float = PI / PLANKS / 2.0
	# Its flats lie as far inside the cylinder as its edges do outside.
	var across: float = 4.0 * cylinder.radius / (1.0 + 1.0 / cos(half_angle))
	var plank: BoxShape3D = BoxShape3D.new()
	plank.size = Vector3(across, cylinder.height, across * tan(half_angle))
	return range(PLANKS).map(
		func(index: int) -> Array: return [plank, place.rotated_local(Vector3.UP, index * PI / PLANKS)]
	)


static func _of_hull(points: PackedVector3Array, place: Transform3D) -> Array:
	var extent: AABB = AABB(points[0], Vector3.ZERO)
	for point: Vector3 in points:
		extent = extent.expand(point)
	var corners: Dictionary = {}
	for point: Vector3 in points:
		var share: Vector3 = (point - extent.position) / extent.size
		var gap: Vector3 = (share - share.round()).abs()
		if gap[gap.max_axis_index()] <= BEVEL:
			corners[Vector3i(share.round())] = true
	if corners.size() < 8 or not extent.has_volume():
		return []
	var box: BoxShape3D = BoxShape3D.new()
	box.size = extent.size
	return [[box, place.translated_local(extent.get_center())]]
