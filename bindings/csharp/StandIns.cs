// Just enough of Unity's types to compile the manual's code against our own. They show nothing about the engine.
using System;
using System.Reflection;

namespace Unity.Collections
{
    public enum Allocator { Persistent }

    public struct NativeArray<T> : IDisposable
    {
        private ArraySegment<T> items;

        public NativeArray(int length, Allocator _) => items = new T[length];

        public int Length => items.Count;

        public T this[int index] { get => items[index]; set => items[index] = value; }

        public NativeArray<T> GetSubArray(int start, int length) => new NativeArray<T> { items = items.Slice(start, length) };

        public void Dispose() => items = default;
    }
}

namespace UnityEngine
{
    using Unity.Collections;

    public enum QueryTriggerInteraction { Ignore }

    public class MonoBehaviour
    {
        public void Send(string message) =>
            GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(this, null);
    }

    public static class Debug
    {
        public static string Logged = "";

        public static void Log(string line) => Logged += line;
    }

    public static class Time
    {
        public static double fixedTimeAsDouble;
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct QueryParameters
    {
        public int layerMask;

        public QueryParameters(int layers, bool _, QueryTriggerInteraction __, bool ___) => layerMask = layers;
    }

    public struct RaycastHit
    {
        public int colliderInstanceID;
        public float distance;
        public Vector3 normal;
    }

    public struct JobHandle
    {
        public Action Complete;
    }

    /// <summary>Its world is one wall, at z = 20.</summary>
    public readonly struct RaycastCommand
    {
        public const int WallId = -12;

        private readonly RaycastHit found;

        public RaycastCommand(Vector3 from, Vector3 direction, QueryParameters query, float length)
        {
            var hit = new RaycastHit { colliderInstanceID = WallId, distance = (20 - from.z) / direction.z };
            hit.normal = new Vector3(0, 0, -1);
            found = query.layerMask != 0 && hit.distance >= 0 && hit.distance <= length ? hit : default;
        }

        public static JobHandle ScheduleBatch(NativeArray<RaycastCommand> commands, NativeArray<RaycastHit> hits, int _)
        {
            void Answer()
            {
                for (int index = 0; index < commands.Length; index++)
                {
                    hits[index] = commands[index].found;
                }
            }
            return new JobHandle { Complete = Answer };
        }
    }
}
