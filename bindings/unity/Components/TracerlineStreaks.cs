using System;
using UnityEngine;

namespace Tracerline
{
    /// <summary>Draws tracers as instances of one mesh, with no object for each.</summary>
    [RequireComponent(typeof(TracerlineManager))]
    public sealed class TracerlineStreaks : MonoBehaviour
    {
        // The most that one call takes, with any shader.
        private const int Batch = 511;

        [Tooltip("A metre each way and centred, as the built-in cube is. Its Z runs along the flight.")]
        public Mesh Mesh;

        [Tooltip("It needs Enable GPU Instancing.")]
        public Material Material;

        public float Width = 0.02f;

        [Tooltip("The weapons that it draws. With none, all of them.")]
        public string[] Weapons = Array.Empty<string>();

        private readonly Matrix4x4[] matrices = new Matrix4x4[Batch];
        private TracerlineManager manager;

        private void OnEnable()
        {
            manager = GetComponent<TracerlineManager>();
            manager.Drawn += Draw;
        }

        private void OnDisable() => manager.Drawn -= Draw;

        private void Draw(Session session)
        {
            if (Mesh == null || Material == null || !Material.enableInstancing)
            {
                Debug.LogError("Tracerline: streaks need a mesh, and a material with Enable GPU Instancing.", this);
                enabled = false;
                return;
            }
            int count = 0;
            foreach (ref readonly TlTracer tracer in session.Client.Tracers())
            {
                Vector3 along = tracer.Head.ToUnity() - tracer.Tail.ToUnity();
                float length = along.magnitude;
                if (length < 1e-4f || !Draws(session.Armoury.NameOf(tracer.Source.Weapon)))
                {
                    continue;
                }
                Vector3 middle = tracer.Tail.ToUnity() + along * 0.5f;
                var scale = new Vector3(Width, Width, length);
                matrices[count++] = Matrix4x4.TRS(middle, Quaternion.LookRotation(along), scale);
                if (count == Batch)
                {
                    Render(count);
                    count = 0;
                }
            }
            if (count != 0)
            {
                Render(count);
            }
        }

        private void Render(int count) =>
            Graphics.RenderMeshInstanced(new RenderParams(Material), Mesh, 0, matrices, count);

        private bool Draws(uint weaponName)
        {
            foreach (string weapon in Weapons)
            {
                if (NameCache.Id(weapon) == weaponName)
                {
                    return true;
                }
            }
            return Weapons.Length == 0;
        }
    }
}
