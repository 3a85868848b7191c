// The files of this folder stand in for Unity's types. Each has only the members that we use, with the signatures of
// Unity's scripting reference, for the version that its symbols name. They show nothing about the engine itself.
using System;

namespace UnityEngine
{
    public static class Mathf
    {
        public static float Sin(float angle) => (float)Math.Sin(angle);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public readonly float magnitude => (float)Math.Sqrt(x * x + y * y + z * z);

        internal readonly float this[int axis] => axis == 0 ? x : axis == 1 ? y : z;

        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);

        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;

        public static Vector3 operator *(Vector3 a, float by) => new Vector3(a.x * by, a.y * by, a.z * by);

        internal static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        public static Quaternion identity => new Quaternion(0, 0, 0, 1);

        public static Quaternion Inverse(Quaternion q) => new Quaternion(-q.x, -q.y, -q.z, q.w);

        public static Quaternion LookRotation(Vector3 forward)
        {
            if (forward.magnitude == 0)
            {
                Debug.LogError("there is no direction to look along", null);
            }
            double yaw = Math.Atan2(forward.x, forward.z) / 2, pitch = -Math.Asin(forward.y / forward.magnitude) / 2;
            return new Quaternion(0, (float)Math.Sin(yaw), 0, (float)Math.Cos(yaw)) *
                new Quaternion((float)Math.Sin(pitch), 0, 0, (float)Math.Cos(pitch));
        }

        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);

        public static Vector3 operator *(Quaternion q, Vector3 v)
        {
            Quaternion turned = q * new Quaternion(v.x, v.y, v.z, 0) * Inverse(q);
            return new Vector3(turned.x, turned.y, turned.z);
        }
    }

    public struct Matrix4x4
    {
        private Vector3 position, scale;
        private Quaternion turn;

        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) =>
            new Matrix4x4 { position = pos, turn = q, scale = s };

        public readonly Vector3 MultiplyPoint(Vector3 point) => position + turn * Vector3.Scale(point, scale);
    }

    public readonly struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) => (min, max) = (center - size * 0.5f, center + size * 0.5f);

        public Vector3 min { get; }

        public Vector3 max { get; }
    }

    public struct LayerMask
    {
        public int value { get; set; }

        public static implicit operator LayerMask(int mask) => new LayerMask { value = mask };
    }
}
