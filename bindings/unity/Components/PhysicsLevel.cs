using System;
using System.Collections.Generic;
using Unity.Collections;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Tracerline
{
    /// <summary>
    /// The colliders of the default physics scene, asked in batches of RaycastCommand. A collider's material is the
    /// name of its physics material, and its surface is its entity or instance id.
    /// </summary>
    public sealed class PhysicsLevel : IBoundedLevel, IDisposable
    {
        private const int MostRays = 512;
        private const int RaysInAJob = 32;

        // Reading an object's name makes garbage.
        private readonly Dictionary<Object, uint> materials = new Dictionary<Object, uint>();
        private readonly int layers;
        private NativeArray<RaycastCommand> commands = new NativeArray<RaycastCommand>(MostRays, Allocator.Persistent);
        private NativeArray<RaycastHit> results = new NativeArray<RaycastHit>(MostRays, Allocator.Persistent);

        /// <summary>The layers must leave out targets, which are hit through their recorded hitboxes.</summary>
        public PhysicsLevel(LayerMask layers) => this.layers = layers.value;

        /// <summary>A box that holds all cover, which saves the rays outside it. All zeros if none is known.</summary>
        public TlBounds Bounds { get; set; }

        /// <inheritdoc/>
        public void Cast(ReadOnlySpan<TlRay> rays, Span<TlRayHit> hits)
        {
            int count = rays.Length;
            for (int index = 0; index < count; index++)
            {
                commands[index] = CommandFor(rays[index]);
            }
            RaycastCommand.ScheduleBatch(commands.GetSubArray(0, count), results.GetSubArray(0, count), RaysInAJob)
                .Complete();
            for (int index = 0; index < count; index++)
            {
                RaycastHit hit = results[index];
                Collider collider = hit.collider;
                if (collider != null)
                {
                    TlVec3 normal = hit.normal.ToTracerline();
                    hits[index] = new TlRayHit(hit.distance, normal, MaterialOf(collider), SurfaceOf(hit));
                }
            }
        }

        /// <summary>Frees its arrays.</summary>
        public void Dispose()
        {
            if (commands.IsCreated)
            {
                commands.Dispose();
                results.Dispose();
            }
        }

        private static ulong SurfaceOf(RaycastHit hit)
        {
#if UNITY_6000_4_OR_NEWER
            return EntityId.ToULong(hit.colliderEntityId);
#else
#pragma warning disable CS0618 // It may be marked as obsolete before there is an EntityId.ToULong.
            return (uint)hit.colliderInstanceID;
#pragma warning restore CS0618
#endif
        }

        private RaycastCommand CommandFor(in TlRay ray)
        {
            var (origin, direction, length) = (ray.Origin.ToUnity(), ray.Direction.ToUnity(), (float)ray.Length);
#if UNITY_2022_2_OR_NEWER
            var query = new QueryParameters(layers, false, QueryTriggerInteraction.Ignore, false);
            return new RaycastCommand(origin, direction, query, length);
#else
            return new RaycastCommand(origin, direction, length, layers, 1);
#endif
        }

        private uint MaterialOf(Collider collider)
        {
            // Its class was renamed in Unity 6.
            Object material = collider.sharedMaterial;
            if (material == null)
            {
                return 0;
            }
            if (!materials.TryGetValue(material, out uint id))
            {
                // Reading Collider.material leaves a copy under such a name.
                materials[material] = id = NameCache.Id(material.name.Replace(" (Instance)", ""));
            }
            return id;
        }
    }
}
