using System.Collections.Generic;
using UnityEngine;

namespace Tracerline
{
    /// <summary>Finds the colliders that are a target's hitboxes, and reads where they are.</summary>
    internal sealed class HitboxColliders
    {
        public const string DefaultZone = "body";

        private readonly List<(Collider Collider, TracerlineHitbox Mark, uint Zone)> parts =
            new List<(Collider, TracerlineHitbox, uint)>();
        private readonly Transform root;

        public HitboxColliders(TracerlineTarget target, LayerMask levelLayers)
        {
            root = target.transform;
            bool marked = target.OwnComponents<TracerlineHitbox>().Count != 0;
            foreach (Collider collider in target.OwnComponents<Collider>())
            {
                bool onLevel = (levelLayers.value & (1 << collider.gameObject.layer)) != 0;
                if (onLevel && collider.enabled && !collider.isTrigger)
                {
                    Debug.LogError($"Tracerline: `{collider.name}` is part of a target, but on a layer of the level, " +
                        "so it stops bullets as a wall does. Move it, or change the manager's Level Layers.", collider);
                }
                collider.TryGetComponent(out TracerlineHitbox mark);
                if (marked ? mark == null : collider.isTrigger)
                {
                    continue;
                }
                if (collider is not (SphereCollider or CapsuleCollider or BoxCollider or CharacterController))
                {
                    Debug.LogError($"Tracerline: `{collider.name}` cannot be hit, because a hitbox is a sphere, " +
                        $"a capsule, a box or a character controller, and not a {collider.GetType().Name}.", collider);
                    continue;
                }
                string zone = marked && !string.IsNullOrEmpty(mark.Zone) ? mark.Zone : DefaultZone;
                Zones.Add(zone);
                parts.Add((collider, marked ? mark : null, NameCache.Id(zone)));
            }
        }

        public List<string> Zones { get; } = new List<string>();

        public void Read(List<TlHitbox> hitboxes)
        {
            var (origin, undo) = (root.position, Quaternion.Inverse(root.rotation));
            foreach ((Collider collider, TracerlineHitbox mark, uint zone) in parts)
            {
                if (!IsOn(collider, mark))
                {
                    continue;
                }
                Transform bone = collider.transform;
                Placement At(Vector3 center, Quaternion rotation) => new Placement
                {
                    Zone = zone,
                    Center = (undo * (bone.TransformPoint(center) - origin)).ToTracerline(),
                    Rotation = (undo * rotation).ToTracerline(),
                    Scale = bone.lossyScale.ToTracerline(),
                };
                switch (collider)
                {
                    case SphereCollider ball:
                        hitboxes.Add(ColliderShapes.Sphere(At(ball.center, Quaternion.identity), ball.radius));
                        break;
                    case BoxCollider box:
                        hitboxes.Add(ColliderShapes.Box(At(box.center, bone.rotation), box.size.ToTracerline()));
                        break;
                    case CapsuleCollider limb:
                        Placement placed = At(limb.center, bone.rotation);
                        hitboxes.Add(ColliderShapes.Capsule(placed, limb.radius, limb.height, limb.direction));
                        break;
                    case CharacterController body:
                        // It stays upright, however its transform turns.
                        Placement upright = At(body.center, Quaternion.identity);
                        hitboxes.Add(ColliderShapes.Capsule(upright, body.radius, body.height, 1));
                        break;
                }
            }
        }

        private static bool IsOn(Collider collider, TracerlineHitbox mark)
        {
            if (collider == null)
            {
                return false;
            }
            return mark is null
                ? collider.enabled && collider.gameObject.activeInHierarchy
                : mark != null && mark.isActiveAndEnabled;
        }
    }
}
