using UnityEngine;

namespace Tracerline
{
    /// <summary>One instance of a prefab, which is switched on and off. It is made again if it was destroyed.</summary>
    internal sealed class PooledObject : IVisual
    {
        private readonly GameObject prefab;
        private GameObject instance;
        private TrailRenderer[] trails;

        public PooledObject(GameObject prefab) => this.prefab = prefab;

        public void Show(TlVec3 at, TlVec3 forward)
        {
            if (instance == null)
            {
                instance = Object.Instantiate(prefab, at.ToUnity(), Quaternion.identity);
                trails = instance.GetComponentsInChildren<TrailRenderer>(true);
            }
            else
            {
                Hide();
            }
            Move(at, forward);
            instance.SetActive(true);
            // A trail would reach back to where the object was last used.
            foreach (TrailRenderer trail in trails)
            {
                if (trail != null)
                {
                    trail.Clear();
                }
            }
        }

        public void Move(TlVec3 at, TlVec3 forward)
        {
            if (instance != null)
            {
                Vector3 along = forward.ToUnity();
                Transform placed = instance.transform;
                Quaternion turn = along.magnitude > 1e-4f ? Quaternion.LookRotation(along) : placed.rotation;
                placed.SetPositionAndRotation(at.ToUnity(), turn);
            }
        }

        public void Hide()
        {
            if (instance != null)
            {
                instance.SetActive(false);
            }
        }

        public void Dispose()
        {
            if (instance != null)
            {
                Object.Destroy(instance);
            }
        }
    }
}
