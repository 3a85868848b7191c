using System;

namespace Tracerline
{
    /// <summary>Keeps what the game did to a trigger until the frame's poses and view time are known.</summary>
    internal sealed class GunTrigger
    {
        private uint? heldWeapon;

        public bool Held { get; set; }

        public bool Pulled { get; set; }

        public bool IsIdle => !Held && !Pulled && heldWeapon == null;

        /// <summary>Fires what is due, on a Client or a Shooter.</summary>
        public ReadOnlySpan<TlShot> Work(Part finger, in TlFire aim)
        {
            // Only on a change, since another gun with the same weapon may be holding its trigger.
            if (heldWeapon is uint last && (!Held || last != aim.Weapon))
            {
                TlFire release = aim;
                release.Weapon = last;
                Hold(finger, false, release);
            }
            bool pulled = Pulled;
            (Pulled, heldWeapon) = (false, Held ? aim.Weapon : (uint?)null);
            if (Held)
            {
                return Hold(finger, true, aim);
            }
            if (!pulled)
            {
                return default;
            }
            return finger is Client client ? client.Fire(aim) : ((Shooter)finger).Fire(aim);
        }

        /// <summary>For a gun that this machine does not fire.</summary>
        public void Forget() => (Pulled, heldWeapon) = (false, null);

        private static ReadOnlySpan<TlShot> Hold(Part finger, bool down, in TlFire aim) =>
            finger is Client client ? client.Trigger(down, aim) : ((Shooter)finger).Trigger(down, aim);
    }
}
