using UnityEngine;

namespace Tracerline
{
    /// <summary>Draws one weapon's tracers as pooled instances of a prefab, such as a rocket with a trail.</summary>
    [RequireComponent(typeof(TracerlineManager))]
    public sealed class TracerlineModels : MonoBehaviour
    {
        public string Weapon = "";

        [Tooltip("Its Z runs along the flight. It is only a picture, so give it no collider.")]
        public GameObject Prefab;

        private TracerlineManager manager;
        private ModelPool pool;

        private void OnEnable()
        {
            pool = new ModelPool(() => new PooledObject(Prefab));
            manager = GetComponent<TracerlineManager>();
            manager.Drawn += Draw;
            manager.Stopped += pool.EndFrame;
        }

        private void OnDisable()
        {
            manager.Drawn -= Draw;
            manager.Stopped -= pool.EndFrame;
            pool.Dispose();
        }

        private void Draw(Session session)
        {
            if (Prefab == null)
            {
                Debug.LogError($"Tracerline: the models of `{Weapon}` have no prefab.", this);
                enabled = false;
                return;
            }
            uint weapon = NameCache.Id(Weapon);
            foreach (ref readonly TlTracer tracer in session.Client.Tracers())
            {
                if (session.Armoury.NameOf(tracer.Source.Weapon) == weapon)
                {
                    pool.Draw(tracer);
                }
            }
            pool.EndFrame();
        }
    }
}
