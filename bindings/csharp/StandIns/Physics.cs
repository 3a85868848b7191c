using System;
using StandIns;
using Unity.Collections;
using Unity.Jobs;

namespace Unity.Collections
{
    public enum Allocator { Temp, Persistent }

    public struct NativeArray<T> : IDisposable where T : struct
    {
        private T[] items;
        private int start;

        public NativeArray(int length, Allocator allocator)
        {
            (items, start, Length) = (new T[length], 0, length);
            Engine.NativeArrays += allocator == Allocator.Persistent ? 1 : 0;
        }

        public int Length { get; private set; }

        public readonly bool IsCreated => items != null;

        public T this[int index] { readonly get => items[start + index]; set => items[start + index] = value; }

        public readonly NativeArray<T> GetSubArray(int from, int length) =>
            new NativeArray<T> { items = items, start = start + from, Length = length };

        public void Dispose()
        {
            items = IsCreated ? null : throw new ObjectDisposedException("NativeArray");
            Engine.NativeArrays--;
        }
    }
}

namespace Unity.Jobs
{
    using UnityEngine;

    public struct JobHandle
    {
        internal NativeArray<RaycastCommand> Commands;
        internal NativeArray<RaycastHit> Results;

        public void Complete()
        {
            for (int index = 0; index < Commands.Length; index++)
            {
                Results[index] = Commands[index].Run();
            }
        }
    }
}

namespace UnityEngine
{
    public static class Physics
    {
        public static Vector3 gravity => new Vector3(0, -9.81f, 0);

        public static void SyncTransforms()
        {
        }
    }

#if UNITY_6000_0_OR_NEWER
    public class PhysicsMaterial : Object
#else
    public class PhysicMaterial : Object
#endif
    {
    }

    public class Collider : Component
    {
        public bool enabled { get; set; } = true;

        public bool isTrigger { get; set; }

#if UNITY_6000_0_OR_NEWER
        public PhysicsMaterial sharedMaterial { get; set; }
#else
        public PhysicMaterial sharedMaterial { get; set; }
#endif
    }

    public class SphereCollider : Collider
    {
        public Vector3 center { get; set; }

        public float radius { get; set; } = 0.5f;
    }

    public class BoxCollider : Collider
    {
        public Vector3 center { get; set; }

        public Vector3 size { get; set; } = new Vector3(1, 1, 1);
    }

    public class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }

        public float radius { get; set; } = 0.5f;

        public float height { get; set; } = 2;

        public int direction { get; set; } = 1;
    }

    public class CharacterController : Collider
    {
        public Vector3 center { get; set; }

        public float radius { get; set; } = 0.5f;

        public float height { get; set; } = 2;
    }

    public class MeshCollider : Collider
    {
    }

#if UNITY_6000_4_OR_NEWER
    public struct EntityId
    {
        internal ulong Bits;

        public static ulong ToULong(EntityId entityId) => entityId.Bits;
    }
#endif

#if UNITY_2022_2_OR_NEWER
    public enum QueryTriggerInteraction { Ignore }

    public struct QueryParameters
    {
        public int layerMask;

        public QueryParameters(
            int layerMask, bool hitMultipleFaces, QueryTriggerInteraction hitTriggers, bool hitBackfaces) =>
            this.layerMask = layerMask;
    }
#endif

    public struct RaycastHit
    {
        public Collider collider { get; internal set; }

        public float distance { get; set; }

        public Vector3 normal { get; set; }

#if UNITY_6000_4_OR_NEWER
        public readonly EntityId colliderEntityId => new EntityId { Bits = (uint)collider.GetHashCode() };
#endif

#if UNITY_6000_5_OR_NEWER
        [Obsolete("removed", true)]
#endif
        public readonly int colliderInstanceID => collider.GetHashCode();
    }

    /// <summary>It meets only boxes, and takes them as not turned.</summary>
    public readonly struct RaycastCommand
    {
        private readonly Vector3 from, direction;
        private readonly float distance;
        private readonly int layers;

#if UNITY_2022_2_OR_NEWER
        public RaycastCommand(Vector3 from, Vector3 direction, QueryParameters queryParameters, float distance) =>
            (this.from, this.direction, this.distance, layers) = (from, direction, distance, queryParameters.layerMask);
#else
        public RaycastCommand(Vector3 from, Vector3 direction, float distance, int layerMask, int maxHits) =>
            (this.from, this.direction, this.distance, layers) = (from, direction, distance, layerMask);
#endif

        public static JobHandle ScheduleBatch(
            NativeArray<RaycastCommand> commands, NativeArray<RaycastHit> results, int minCommandsPerJob) =>
            new JobHandle { Commands = commands, Results = results };

        internal RaycastHit Run()
        {
            var nearest = new RaycastHit { distance = distance };
            foreach (GameObject one in Engine.Objects)
            {
                bool seen = one.activeInHierarchy && (layers & (1 << one.layer)) != 0;
                foreach (Component component in one.Components)
                {
                    if (seen && component is BoxCollider box && box.enabled)
                    {
                        Meet(box, ref nearest);
                    }
                }
            }
            return nearest;
        }

        private void Meet(BoxCollider box, ref RaycastHit nearest)
        {
            Vector3 offset = box.transform.TransformPoint(box.center) - from;
            Vector3 half = Vector3.Scale(box.size, box.transform.lossyScale) * 0.5f;
            var (enter, leave, face) = (0f, nearest.distance, -1);
            for (int axis = 0; axis < 3; axis++)
            {
                float a = (offset[axis] - half[axis]) / direction[axis];
                float b = (offset[axis] + half[axis]) / direction[axis];
                (enter, face) = Math.Min(a, b) > enter ? (Math.Min(a, b), axis) : (enter, face);
                leave = Math.Min(leave, Math.Max(a, b));
            }
            if (face >= 0 && enter <= leave)
            {
                var outward = new Vector3(face == 0 ? 1 : 0, face == 1 ? 1 : 0, face == 2 ? 1 : 0);
                Vector3 normal = outward * -Math.Sign(direction[face]);
                nearest = new RaycastHit { collider = box, distance = enter, normal = normal };
            }
        }
    }
}
