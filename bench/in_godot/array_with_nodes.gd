extends "array.gd"
## The array, with its hitboxes made the way that most games make them: an `Area3D` on a `BoneAttachment3D` for each.


func add_hitbox(figure: Skeleton3D, limb: TracerlineLimb) -> RID:
	var attachment: BoneAttachment3D = BoneAttachment3D.new()
	var area: Area3D = Area3D.new()
	var collision: CollisionShape3D = CollisionShape3D.new()
	attachment.bone_name = limb.bone
	area.collision_layer = HITBOXES
	area.collision_mask = 0
	area.monitoring = false
	area.monitorable = false
	collision.shape = limb.shape
	collision.transform = limb.offset
	area.add_child(collision)
	attachment.add_child(area)
	figure.add_child(attachment)
	return area.get_rid()


func pose_hitboxes() -> void:
	pass
