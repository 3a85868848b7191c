using Unity.Netcode;
using UnityEngine;

namespace Tracerline
{
    /// <summary>Gives a spawned object's target the same ActorId on every machine.</summary>
    [DisallowMultipleComponent]
    [RequireComponent(typeof(TracerlineTarget))]
    public sealed class TracerlineNetcodeTarget : NetworkBehaviour
    {
        /// <inheritdoc/>
        public override void OnNetworkSpawn() => GetComponent<TracerlineTarget>().ActorId = NetworkObject.IsPlayerObject
            ? TracerlineNetcode.ActorOfClient(OwnerClientId)
            : checked((uint)(2 * NetworkObjectId + 1));

        /// <inheritdoc/>
        public override void OnNetworkDespawn() => GetComponent<TracerlineTarget>().ActorId = 0;
    }
}
