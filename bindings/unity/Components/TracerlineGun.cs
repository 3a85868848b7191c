using UnityEngine;

namespace Tracerline
{
    /// <summary>
    /// Fires from the eye of the target above it. A player's gun fires on that player's machine, and any other on the
    /// server. The server lets a player fire the weapons of all its guns, active or not.
    /// </summary>
    public sealed class TracerlineGun : MonoBehaviour, IGun
    {
        [Tooltip("A name from the manager's weapons files.")]
        public string Weapon = "";

        [Tooltip("Chooses among the weapon's impact cues.")]
        public string Style = "";

        [Tooltip("The share by which the spread grows: 1 doubles it. The server's rules must allow less than 0.")]
        public float ExtraSpread;

        private readonly GunTrigger trigger = new GunTrigger();

        /// <summary>Automatic fire, at the weapon's rate, while this is true. Disabling the gun lets go.</summary>
        public bool TriggerHeld { get => trigger.Held; set => trigger.Held = value && isActiveAndEnabled; }

        /// <summary>What to aim at, such as the point under a third-person crosshair. Null aims forward.</summary>
        public Vector3? AimPoint { get; set; }

        /// <summary>The shooter's velocity, for a weapon that inherits it.</summary>
        public Vector3 Velocity { get; set; }

        /// <summary>For a charged weapon; 0 is full speed.</summary>
        public float Speed { get; set; }

        /// <summary>The next shots' lifetime in seconds, as of a cooked grenade; 0 is the weapon's.</summary>
        public float Fuse { get; set; }

        /// <summary>What the next shots home on, if the weapon has homing.</summary>
        public TracerlineTarget Lock { get; set; }

        string IGun.Weapon => Weapon;

        GunTrigger IGun.Trigger => trigger;

        internal TracerlineTarget Owner { get; set; }

        /// <summary>Pulls the trigger for this frame: one shot, or one burst. Too early a pull fires nothing.</summary>
        public void Fire() => trigger.Pulled = isActiveAndEnabled;

        /// <summary>Bursts its target's shots of this weapon in this frame, if the weapon is remote.</summary>
        public void Detonate() => trigger.Detonates = true;

        TlFire IGun.ReadAim()
        {
            Transform eye = Owner.EyeOrSelf;
            return new TlFire
            {
                Origin = eye.position.ToTracerline(),
                Direction = (AimPoint is Vector3 point ? point - eye.position : eye.forward).ToTracerline(),
                Velocity = Velocity.ToTracerline(),
                Speed = Speed,
                Fuse = Fuse,
                LockTarget = Lock != null && Lock.ActorId != 0 ? Lock.ActorId : (uint?)null,
                ExtraSpread = ExtraSpread,
                Style = NameCache.Id(Style),
            };
        }

        private void OnEnable() => TracerlineTarget.RefreshAbove(this);

        private void OnDisable() => trigger.PutAway();
    }
}
