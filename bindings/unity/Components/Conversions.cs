using UnityEngine;

namespace Tracerline
{
    /// <summary>A context is in Unity's metres and axes, so these only copy.</summary>
    public static class Conversions
    {
        /// <summary>The same vector, for the library.</summary>
        public static TlVec3 ToTracerline(this Vector3 vector) => new TlVec3(vector.x, vector.y, vector.z);

        /// <summary>The same rotation, for the library.</summary>
        public static TlQuat ToTracerline(this Quaternion turn) => new TlQuat(turn.x, turn.y, turn.z, turn.w);

        /// <summary>The same vector, for the engine.</summary>
        public static Vector3 ToUnity(this TlVec3 vector) =>
            new Vector3((float)vector.X, (float)vector.Y, (float)vector.Z);

        /// <summary>The same vector, for the engine.</summary>
        public static Vector3 ToUnity(this TlVec3f vector) => new Vector3(vector.X, vector.Y, vector.Z);
    }
}
