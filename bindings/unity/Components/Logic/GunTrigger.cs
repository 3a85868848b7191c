using System;

namespace Tracerline
{
    /// <summary>Keeps what the game did to a trigger until the frame's poses and view time are known.</summary>
    internal sealed class GunTrigger
    {
        // The library needs calls until it has seen the release and any burst has ended. Calls beyond that would
        // disturb another gun with the same weapon.
        private bool busy;
        private bool putAway;

        public bool Held { get; set; }

        public bool Pulled { get; set; }

        public bool Detonates { get; set; }

        public bool IsIdle => !Held && !Pulled && !busy;

        /// <summary>Fires what is due, on a Client or a Shooter.</summary>
        public ReadOnlySpan<TlShot> Work(Part finger, in TlFire aim)
        {
            var (client, shooter) = (finger as Client, finger as Shooter);
            // A pull is a trigger that is down for one frame, so that it does not interrupt a burst.
            bool down = Held || Pulled;
            ReadOnlySpan<TlShot> shots = client != null ? client.Trigger(down, aim) : shooter.Trigger(down, aim);
            double readyAt = client != null ? client.ReadyAt(aim.Weapon) : shooter.ReadyAt(aim.Weapon);
            busy = down || (!putAway && aim.Time < readyAt);
            (Pulled, putAway) = (false, false);
            return shots;
        }

        /// <summary>Lets go, and cuts a burst short.</summary>
        public void PutAway() => (Held, Pulled, putAway) = (false, false, busy);

        /// <summary>For a gun that this machine does not fire.</summary>
        public void Forget() => (Pulled, Detonates, busy) = (false, false, false);
    }
}
