using System;
using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>A server's tick: records the roster, arms the players, fires for everyone else, and steps.</summary>
    internal sealed class ServerSide : IEncounterRules
    {
        // For each client, the weapons that it was last given.
        private readonly Dictionary<uint, uint[]> clients = new Dictionary<uint, uint[]>();
        private readonly Session session;
        private uint[] carried = new uint[8];
        private double recorded = double.NegativeInfinity;
        private uint shotsFired;

        public ServerSide(Session session, Server server) => (this.session, Server) = (session, server);

        public Server Server { get; }

        public void Join(uint client)
        {
            if (!clients.ContainsKey(client))
            {
                Server.Join(client);
                clients[client] = Array.Empty<uint>();
            }
        }

        public void Leave(uint client)
        {
            if (clients.ContainsKey(client))
            {
                Server.Leave(client);
                clients.Remove(client);
            }
        }

        public void Tick(double now)
        {
            Roster roster = session.Roster;
            // While the game is paused the link goes on, but there is nothing new to record.
            if (now > recorded)
            {
                roster.PoseForRecord();
                Server.Record(now, roster.Targets, roster.Hitboxes);
                recorded = now;
            }
            foreach (Member member in roster.Members)
            {
                if (clients.TryGetValue(member.Place.Id, out uint[] given))
                {
                    Arm(member, given);
                }
                else
                {
                    FireFor(member);
                }
            }
            Server.Step(now, session.Level, session.Game.Rules == null ? null : this);
            foreach (ref readonly TlEvent found in Server.Events())
            {
                if (found.Kind == TlEventKind.Dropped)
                {
                    clients.Remove(found.Target);
                }
            }
        }

        // An exception in the game's rules costs that shot, and not the step's other events.
        void IRules.Judge(in TlShot shot, ref TlVerdict verdict, ref TlTerms terms)
        {
            try
            {
                session.Game.Rules?.Judge(shot, ref verdict, ref terms);
            }
            catch (Exception exception)
            {
                verdict.Refuse = true;
                session.Game.Report(exception);
            }
        }

        bool IRules.Shows(in TlShot shot, uint viewer)
        {
            try
            {
                return session.Game.Rules?.Shows(shot, viewer) ?? true;
            }
            catch (Exception exception)
            {
                session.Game.Report(exception);
                return false;
            }
        }

        void IEncounterRules.Meet(in TlEncounter encounter, ref TlDecision decision, ref TlChange change)
        {
            try
            {
                (session.Game.Rules as IEncounterRules)?.Meet(encounter, ref decision, ref change);
            }
            catch (Exception exception)
            {
                (decision, change) = (default, default);
                session.Game.Report(exception);
            }
        }

        private void Arm(Member member, uint[] given)
        {
            IReadOnlyList<IGun> guns = member.Actor.Guns;
            if (carried.Length < guns.Count)
            {
                carried = new uint[guns.Count];
            }
            int count = 0;
            for (int index = 0; index < guns.Count; index++)
            {
                count += session.Armoury.TryFind(member.Actor, guns[index], out carried[count]) ? 1 : 0;
            }
            ReadOnlySpan<uint> weapons = carried.AsSpan(0, count);
            if (!weapons.SequenceEqual(given))
            {
                Server.Give(member.Place.Id, weapons);
                clients[member.Place.Id] = weapons.ToArray();
            }
            if (member.Place.Id != session.HostPlayer)
            {
                Armoury.ForgetPulls(member.Actor);
            }
        }

        private void FireFor(Member member)
        {
            IReadOnlyList<IGun> guns = member.Actor.Guns;
            for (int index = 0; index < guns.Count; index++)
            {
                session.Armoury.Detonate(member.Actor, guns[index], Server, recorded);
                if (guns[index].Trigger.IsIdle)
                {
                    continue;
                }
                // Viewers show a shooter's number once, so one that takes an old id must not start again from 0.
                member.Shooter ??= new Shooter(session.Context, member.Place.Id, shotsFired);
                foreach (TlShot shot in session.Armoury.Fire(member.Actor, guns[index], member.Shooter, recorded))
                {
                    shotsFired++;
                    if (!Server.Fire(shot.Bytes))
                    {
                        session.Mistakes.Report(member.Actor, $"lost a shot: {Server.LastError}");
                    }
                }
            }
        }
    }
}
