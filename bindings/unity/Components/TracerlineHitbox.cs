using UnityEngine;

namespace Tracerline
{
    /// <summary>
    /// Makes the colliders on this object hitboxes of the target above it, even if they are triggers or disabled.
    /// A target that has any of these uses no other collider.
    /// </summary>
    [DisallowMultipleComponent]
    public sealed class TracerlineHitbox : MonoBehaviour
    {
        [Tooltip("Chooses the weapon's damage multiplier. After changing it in play, call the target's Refresh.")]
        public string Zone = HitboxColliders.DefaultZone;

        private void OnEnable() => TracerlineTarget.RefreshAbove(this);
    }
}
