using System;

namespace Tracerline
{
    /// <summary>Where a collider's centre is on its target, and how its transform turns and scales it.</summary>
    internal struct Placement
    {
        public uint Zone;
        public TlVec3 Center;
        public TlQuat Rotation;
        public TlVec3 Scale;
    }

    /// <summary>Colliders as hitboxes. As in Unity, a round one stays round, and takes the greatest scale.</summary>
    internal static class ColliderShapes
    {
        public static TlHitbox Sphere(in Placement placed, double radius)
        {
            double scale = Math.Max(Scale(placed, 0), Math.Max(Scale(placed, 1), Scale(placed, 2)));
            return TlHitbox.Sphere(placed.Zone, placed.Center, Math.Abs(radius) * scale);
        }

        /// <summary>The height includes the caps. The axis is 0, 1 or 2, for X, Y or Z.</summary>
        public static TlHitbox Capsule(in Placement placed, double radius, double height, int axis)
        {
            radius = Math.Abs(radius) * Math.Max(Scale(placed, (axis + 1) % 3), Scale(placed, (axis + 2) % 3));
            double half = Math.Max(0, Math.Abs(height) * Scale(placed, axis) / 2 - radius);
            TlHitbox capsule = TlHitbox.Capsule(placed.Zone, placed.Center, placed.Center, radius);
            capsule.Half = new TlVec3(axis == 0 ? half : 0, axis == 1 ? half : 0, axis == 2 ? half : 0);
            capsule.Rotation = placed.Rotation;
            return capsule;
        }

        public static TlHitbox Box(in Placement placed, TlVec3 size)
        {
            var half = new TlVec3(
                Math.Abs(size.X) * Scale(placed, 0) / 2,
                Math.Abs(size.Y) * Scale(placed, 1) / 2,
                Math.Abs(size.Z) * Scale(placed, 2) / 2);
            return TlHitbox.Cuboid(placed.Zone, placed.Center, half, placed.Rotation);
        }

        private static double Scale(in Placement placed, int axis) =>
            Math.Abs(axis == 0 ? placed.Scale.X : axis == 1 ? placed.Scale.Y : placed.Scale.Z);
    }
}
