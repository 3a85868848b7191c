using System;
using System.Collections.Generic;
using UnityEngine;

namespace Tracerline
{
    /// <summary>An actor that can be hit, or can shoot. Its hitboxes are the colliders on and under it.</summary>
    [DisallowMultipleComponent]
    public sealed class TracerlineTarget : MonoBehaviour, IActor
    {
        internal static readonly List<TracerlineTarget> Enabled = new List<TracerlineTarget>();

        [Tooltip("The same on every machine. With 0 it is given one when playing alone, and else left out.")]
        public uint ActorId;

        [Tooltip("1 to 65535, or 0 for no team.")]
        public uint Team;

        [Tooltip("Change it on every machine at each respawn. Hits on an earlier life are then ignored.")]
        public uint Life;

        [Tooltip("A material's name makes it cover that is rewound, such as a door or a shield.")]
        public string MoverMaterial = "";

        [Tooltip("Its shots start here, and go forward. Without one, its own transform.")]
        public Transform Eye;

        [Tooltip("Where its tracers are drawn from. Without one, the eye.")]
        public Transform Muzzle;

        [Tooltip("What it rides or stands on. Its own shots pass through that.")]
        public TracerlineTarget Rides;

        [Tooltip("Needed only if several managers run at once.")]
        public TracerlineManager Manager;

        private HitboxColliders colliders;
        private List<TracerlineGun> guns;
        private bool teleported;

        /// <summary>On the server: its present life takes damage.</summary>
        public event Action<TlEvent> Hit;

        uint IActor.Id { get => ActorId; set => ActorId = value; }

        string IActor.Name => name;

        IEnumerable<string> IActor.Labels =>
            new List<string>(Colliders.Zones) { string.IsNullOrEmpty(MoverMaterial) ? "target" : MoverMaterial };

        IReadOnlyList<IGun> IActor.Guns
        {
            get
            {
                if (guns == null || guns.Exists(gun => gun == null))
                {
                    guns = OwnComponents<TracerlineGun>();
                    foreach (TracerlineGun gun in guns)
                    {
                        gun.Owner = this;
                    }
                }
                return guns;
            }
        }

        internal LayerMask LevelLayers { get; set; }

        internal Transform EyeOrSelf => Eye != null ? Eye : transform;

        private HitboxColliders Colliders => colliders ??= new HitboxColliders(this, LevelLayers);

        /// <summary>Says that it has jumped to its new place, and was nowhere in between.</summary>
        public void Teleport() => teleported = true;

        /// <summary>Finds its colliders and guns again. Call it after adding any, or moving them to another.</summary>
        public void Refresh() => (colliders, guns) = (null, null);

        TlTarget IActor.ReadPlace()
        {
            Vector3 position = transform.position;
            var place = new TlTarget
            {
                Id = ActorId,
                Life = Life,
                Team = Team,
                Material = NameCache.Id(MoverMaterial),
                Position = position.ToTracerline(),
                Rotation = transform.rotation.ToTracerline(),
                EyeOffset = (EyeOrSelf.position - position).ToTracerline(),
                MuzzleOffset = Muzzle != null ? (Muzzle.position - position).ToTracerline() : default,
                Rides = Rides != null && Rides.ActorId != 0 ? Rides.ActorId : (uint?)null,
                Teleported = teleported,
            };
            teleported = false;
            return place;
        }

        void IActor.ReadHitboxes(List<TlHitbox> hitboxes) => Colliders.Read(hitboxes);

        void IActor.TakeHit(in TlEvent hit)
        {
            // An earlier hit of the same tick may have killed it.
            if (this != null && isActiveAndEnabled && hit.Life == Life)
            {
                TracerlineManager.Raise(Hit, hit);
            }
        }

        internal static void RefreshAbove(Component part)
        {
            TracerlineTarget target = Above(part);
            if (target != null)
            {
                target.Refresh();
            }
        }

        /// <summary>Those on and under it, active or not, but for those of a target further down.</summary>
        internal List<T> OwnComponents<T>() where T : Component
        {
            var found = new List<T>(GetComponentsInChildren<T>(true));
            found.RemoveAll(part => Above(part) != this);
            return found;
        }

        private static TracerlineTarget Above(Component part)
        {
            TracerlineTarget[] targets = part.GetComponentsInParent<TracerlineTarget>(true);
            return targets.Length != 0 ? targets[0] : null;
        }

        private void OnEnable()
        {
            Refresh();
            teleported = true;
            Enabled.Add(this);
        }

        private void OnDisable() => Enabled.Remove(this);
    }
}
