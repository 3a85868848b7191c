//! The bone under a `BoneAttachment3D`. The attachment itself follows only at the end of a frame.

use godot::prelude::*;

use crate::engine::Skeleton;

pub struct Attachment {
    /// `None` if the attachment is the parent of the node that hangs from it.
    further_up: Option<Gd<Node3D>>,
    skeleton: Skeleton,
    bone: i64,
}

fn modifies_bones(node: &Gd<Node>) -> bool {
    node.is_class("SkeletonModifier3D") || node.is_class("PhysicalBone3D")
}

impl Attachment {
    /// The attachment above a node, unless that knows better than its bone: it sets the bone, or shows a modifier's work.
    pub fn above(node: &Node3D) -> Option<Self> {
        let parent = node.get_parent_node_3d();
        let mut ancestors = std::iter::successors(parent.clone(), |node| node.get_parent_node_3d());
        let attachment = ancestors.find(|node| node.is_class("BoneAttachment3D"))?;
        let skeleton = attachment.get_parent_node_3d().and_then(Skeleton::of)?;
        let children = skeleton.in_tree()?.get_children();
        let is_special =
            ["override_pose", "use_external_skeleton"].iter().any(|&flag| attachment.get(flag).booleanize());
        if is_special || children.iter_shared().any(|child| modifies_bones(&child)) {
            return None;
        }
        let bone = attachment.get("bone_idx").try_to().ok()?;
        Some(Self { further_up: Some(attachment).filter(|found| Some(found) != parent.as_ref()), skeleton, bone })
    }

    /// The global transform that the node will have when the attachment has caught up.
    pub fn carry(&self, node: &Node3D) -> Option<Transform3D> {
        let bone = self.skeleton.poses([self.bone].into_iter()).next()??;
        let offset = match &self.further_up {
            None => node.get_transform(),
            Some(attachment) => {
                let attached = Some(attachment.get_global_transform()).filter(|at| at.basis.determinant() != 0.0)?;
                attached.affine_inverse() * node.get_global_transform()
            }
        };
        Some(self.skeleton.in_tree()?.get_global_transform() * bone * offset)
    }
}
