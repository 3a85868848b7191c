using System;
using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>A client's frame: follows the view time, fires the player's guns, and draws.</summary>
    internal sealed class ClientSide
    {
        // A view time that slips back by less than this stands still until it has caught up.
        private const double LongestStall = 0.1;
        // One that gains more than this on the machine's own clock has jumped.
        private const double LongestGain = 0.25;
        // The pool remembers the hitboxes near a shot for half a second, so they stay exact for longer than that.
        private const double ExactFor = 0.6;

        private readonly Session session;
        private readonly ViewClock clock;
        private double lastLocalTime;
        private double exactUntil = double.NegativeInfinity;

        public ClientSide(Session session, Client client, double viewDelay) =>
            (this.session, Client, clock) = (session, client, new ViewClock(session.Context, viewDelay));

        public Client Client { get; }

        /// <summary>That of the last frame; null until there has been one.</summary>
        public double? ViewTime { get; private set; }

        public bool Receive(ReadOnlySpan<byte> packet, double localTime)
        {
            if (!Client.Receive(packet))
            {
                return false;
            }
            // It is 0 until the server has resolved a record.
            double stamp = Client.Connection().ServerTime;
            if (stamp != 0)
            {
                clock.Observe(localTime, stamp);
            }
            return true;
        }

        /// <summary>Draws at the game's view time, or else at the clock's. False if there is none yet.</summary>
        public bool Frame(double localTime, double? gamesViewTime, double bodyLead)
        {
            double time = gamesViewTime ?? 0;
            bool jumped = false;
            if (gamesViewTime == null && !clock.TryAdvance(localTime, out time, out jumped))
            {
                return false;
            }
            time = Follow(time, localTime, jumped);

            Roster roster = session.Roster;
            Member player = roster.Find(Client.Connection().Id);
            if (Fire(player, time) || HasOwnTracer())
            {
                exactUntil = time + ExactFor;
            }
            roster.PoseForDrawing(time <= exactUntil);
            var frame = new TlFrame(time) { BodyLead = bodyLead };
            if (player != null)
            {
                var (at, eye) = (player.Place.Position, player.Place.EyeOffset);
                frame.Listener = new TlVec3(at.X + eye.X, at.Y + eye.Y, at.Z + eye.Z);
            }
            Client.Trace(time, session.Level);
            Client.Update(frame, roster.Targets, roster.Hitboxes);
            return true;
        }

        private double Follow(double time, double localTime, bool jumped)
        {
            if (double.IsNaN(time) || double.IsInfinity(time))
            {
                throw new ArgumentException($"the view time is {time}");
            }
            if (ViewTime is double last)
            {
                if (jumped || time < last - LongestStall || time - last > localTime - lastLocalTime + LongestGain)
                {
                    Client.JumpTo(time);
                    exactUntil = time + ExactFor;
                }
                else
                {
                    time = Math.Max(time, last);
                }
            }
            (ViewTime, lastLocalTime) = (time, localTime);
            return time;
        }

        private bool Fire(Member player, double time)
        {
            if (session.Server == null)
            {
                foreach (Member member in session.Roster.Members)
                {
                    if (member != player)
                    {
                        Armoury.ForgetPulls(member.Actor);
                    }
                }
            }
            bool fired = false;
            IReadOnlyList<IGun> guns = player?.Actor.Guns ?? Array.Empty<IGun>();
            for (int index = 0; index < guns.Count; index++)
            {
                session.Armoury.Detonate(player.Actor, guns[index], Client, time);
                fired |= !session.Armoury.Fire(player.Actor, guns[index], Client, time).IsEmpty;
            }
            return fired;
        }

        private bool HasOwnTracer()
        {
            foreach (ref readonly TlTracer tracer in Client.Tracers())
            {
                if (tracer.Own)
                {
                    return true;
                }
            }
            return false;
        }
    }
}
