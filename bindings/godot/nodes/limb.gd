@tool
class_name TracerlineLimb
extends Resource
## A hitbox that hangs from a bone of a [TracerlineActor]'s skeleton.

## Its name in the skeleton.
@export var bone: StringName = &""
## A [SphereShape3D], a [CapsuleShape3D] or a [BoxShape3D].
@export var shape: Shape3D
## In the bone's space.
@export var offset: Transform3D = Transform3D.IDENTITY
## Chooses the weapon's damage multiplier.
@export var zone: StringName = &"body"


## Why it cannot hang from a skeleton; empty if it can.
func fault(skeleton: Skeleton3D) -> String:
	if skeleton.find_bone(bone) < 0:
		return "the skeleton has no bone `%s`" % bone
	if not (shape is SphereShape3D or shape is CapsuleShape3D or shape is BoxShape3D):
		return "the shape of the limb at `%s` must be a SphereShape3D, a CapsuleShape3D or a BoxShape3D" % bone
	return ""
