using System;
using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>Finds guns' weapons by name, also after more were loaded, and works their triggers.</summary>
    internal sealed class Armoury
    {
        private readonly Dictionary<uint, uint> newestByName = new Dictionary<uint, uint>();
        private readonly List<uint> names = new List<uint>();
        private readonly Context context;
        private readonly Mistakes mistakes;
        // A field, since a span cannot be returned from a call that is lent a local.
        private TlFire aim;

        public Armoury(Context context, Mistakes mistakes) => (this.context, this.mistakes) = (context, mistakes);

        /// <summary>Takes in the weapons that were loaded since the last call.</summary>
        public void Refresh()
        {
            uint count = context.WeaponCount();
            for (uint weapon = (uint)names.Count; weapon < count; weapon++)
            {
                uint name = context.WeaponInfo(weapon).Name;
                names.Add(name);
                newestByName[name] = weapon;
            }
        }

        public uint NameOf(uint weapon) => weapon < names.Count ? names[(int)weapon] : 0;

        public bool TryFind(IActor actor, IGun gun, out uint weapon)
        {
            bool found = newestByName.TryGetValue(NameCache.Id(gun.Weapon), out weapon);
            if (!found)
            {
                mistakes.Report(actor, $"has a gun with the weapon `{gun.Weapon}`, which no weapons file defines");
            }
            return found;
        }

        /// <summary>The shots of a gun that are due by this time.</summary>
        public ReadOnlySpan<TlShot> Fire(IActor actor, IGun gun, Part finger, double time)
        {
            if (gun.Trigger.IsIdle || !TryFind(actor, gun, out uint weapon))
            {
                return default;
            }
            aim = gun.ReadAim();
            (aim.Weapon, aim.Time) = (weapon, time);
            try
            {
                return gun.Trigger.Work(finger, aim);
            }
            catch (TracerlineException refusal) when (refusal.Status == TlStatus.Invalid)
            {
                // One gun's bad aim must not stop the match.
                gun.Trigger.Forget();
                mistakes.Report(actor, $"cannot fire `{gun.Weapon}`: {refusal.Message}");
                return default;
            }
        }

        /// <summary>Bursts the shots of a player's gun that are on its screen, if the gun asks for that.</summary>
        public void Detonate(IActor actor, IGun gun, Client client, double time)
        {
            foreach (ref readonly TlTracer tracer in TakeDetonation(gun) ? client.Tracers() : default)
            {
                if (tracer.Owner == actor.Id && CanDetonate(actor, gun, tracer.Source))
                {
                    client.Detonate(actor.Id, tracer.Source.Number, time);
                }
            }
        }

        /// <summary>The same for a gun that the server fires.</summary>
        public void Detonate(IActor actor, IGun gun, Server server, double time)
        {
            foreach (ref readonly TlProjectile pellet in TakeDetonation(gun) ? server.ProjectilesAt(time) : default)
            {
                if (pellet.Owner == actor.Id && CanDetonate(actor, gun, pellet.Source))
                {
                    server.Change(actor.Id, pellet.Source.Number, time, TlChange.Burst, pellet.Source.Pellet);
                }
            }
        }

        public static void ForgetPulls(IActor actor)
        {
            IReadOnlyList<IGun> guns = actor.Guns;
            for (int index = 0; index < guns.Count; index++)
            {
                guns[index].Trigger.Forget();
            }
        }

        private static bool TakeDetonation(IGun gun)
        {
            bool asked = gun.Trigger.Detonates;
            gun.Trigger.Detonates = false;
            return asked;
        }

        private bool CanDetonate(IActor actor, IGun gun, in TlSource source) =>
            source.Shooter == actor.Id && NameOf(source.Weapon) == NameCache.Id(gun.Weapon) &&
            context.WeaponInfo(source.Weapon).Remote;
    }
}
