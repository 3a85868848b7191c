using System;
using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>An actor that is in the match, and what was last read of it.</summary>
    internal sealed class Member
    {
        public readonly List<TlHitbox> Hitboxes = new List<TlHitbox>();
        public IActor Actor;
        public TlTarget Place;
        public long PlaceFrame;
        public long? HitboxFrame;
        // A newcomer may have the id of one that has just left, and must not be swept from there.
        public bool JumpedSinceRecord = true;
        public bool JumpedSinceDrawn = true;

        /// <summary>Set once the server has fired for it.</summary>
        public Shooter Shooter;
    }

    /// <summary>Who is in the match in this frame, and their poses. One that would be refused is left out.</summary>
    internal sealed class Roster
    {
        private const int MostHitboxes = 256;
        private const double Furthest = 1e6;
        private const uint FirstAssignedId = 1000;
        // Hitboxes that no shot needs are still read this often, since the pool measures how far they reach.
        private const int IdleFrames = 8;

        private readonly Dictionary<uint, Member> byId = new Dictionary<uint, Member>();
        private readonly Mistakes mistakes;
        private readonly bool assignsIds;
        private List<Member> previous = new List<Member>();
        private TlTarget[] targets = new TlTarget[16];
        private TlHitbox[] hitboxes = new TlHitbox[MostHitboxes];
        private int hitboxCount;
        private uint nextId = FirstAssignedId;
        private long frame;

        public Roster(Mistakes mistakes, bool assignsIds) => (this.mistakes, this.assignsIds) = (mistakes, assignsIds);

        public event Action<IActor> Entered;

        public List<Member> Members { get; private set; } = new List<Member>();

        public ReadOnlySpan<TlTarget> Targets => targets.AsSpan(0, Members.Count);

        public ReadOnlySpan<TlHitbox> Hitboxes => hitboxes.AsSpan(0, hitboxCount);

        public Member Find(uint id) => byId.TryGetValue(id, out Member member) ? member : null;

        public void Gather(List<IActor> actors)
        {
            frame++;
            (previous, Members) = (Members, previous);
            Members.Clear();
            foreach (IActor actor in actors)
            {
                if (actor.Id == 0 && assignsIds)
                {
                    actor.Id = FreeId(actors);
                }
                if (actor.Id != 0)
                {
                    Admit(actor);
                }
            }
            foreach (Member member in previous)
            {
                if (member.PlaceFrame != frame)
                {
                    Dismiss(member);
                }
            }
            previous.Clear();
        }

        /// <summary>Fills Targets and Hitboxes for the server.</summary>
        public void PoseForRecord()
        {
            hitboxCount = 0;
            for (int index = 0; index < Members.Count; index++)
            {
                Pose(index, true, ref Members[index].JumpedSinceRecord);
            }
        }

        /// <summary>Fills Targets and Hitboxes for the client, which needs exact ones only for its own shots.</summary>
        public void PoseForDrawing(bool exact)
        {
            hitboxCount = 0;
            for (int index = 0; index < Members.Count; index++)
            {
                Pose(index, exact || (frame + index) % IdleFrames == 0, ref Members[index].JumpedSinceDrawn);
            }
        }

        private static string FaultOf(in TlTarget place)
        {
            TlVec3 at = place.Position;
            if (!(Math.Abs(at.X) < Furthest && Math.Abs(at.Y) < Furthest && Math.Abs(at.Z) < Furthest))
            {
                return "it is not within 1,000 km of the origin";
            }
            if (place.Team > ushort.MaxValue)
            {
                return "its team is over 65535";
            }
            return place.Id == Context.NoActor ? "its id is the one that stands for no actor" : null;
        }

        private uint FreeId(List<IActor> actors)
        {
            while (actors.Exists(actor => actor.Id == nextId))
            {
                nextId++;
            }
            return nextId++;
        }

        private void Admit(IActor actor)
        {
            Member member = Find(actor.Id);
            TlTarget place = actor.ReadPlace();
            bool taken = member?.PlaceFrame == frame;
            string fault = taken ? $"`{member.Actor.Name}` has its id, {place.Id}" : FaultOf(place);
            if (fault != null)
            {
                mistakes.Report(actor, $"is left out of the match, because {fault}");
                return;
            }
            if (member?.Actor != actor)
            {
                byId[place.Id] = member = new Member { Actor = actor };
                Entered?.Invoke(actor);
            }
            (member.Place, member.PlaceFrame) = (place, frame);
            member.JumpedSinceRecord |= place.Teleported;
            member.JumpedSinceDrawn |= place.Teleported;
            Members.Add(member);
        }

        private void Dismiss(Member member)
        {
            member.Shooter?.Dispose();
            if (Find(member.Place.Id) == member)
            {
                byId.Remove(member.Place.Id);
            }
        }

        private void Pose(int index, bool exact, ref bool jumped)
        {
            Member member = Members[index];
            if (member.HitboxFrame == null || (exact && member.HitboxFrame != frame))
            {
                ReadHitboxes(member);
            }
            if (index == targets.Length)
            {
                Array.Resize(ref targets, 2 * index);
            }
            if (hitboxCount + member.Hitboxes.Count > hitboxes.Length)
            {
                Array.Resize(ref hitboxes, 2 * hitboxes.Length);
            }
            member.Hitboxes.CopyTo(hitboxes, hitboxCount);
            ref TlTarget target = ref targets[index];
            target = member.Place;
            (target.FirstHitbox, target.HitboxCount) = ((uint)hitboxCount, (uint)member.Hitboxes.Count);
            target.Teleported = jumped;
            jumped = false;
            hitboxCount += member.Hitboxes.Count;
        }

        private void ReadHitboxes(Member member)
        {
            member.HitboxFrame = frame;
            member.Hitboxes.Clear();
            member.Actor.ReadHitboxes(member.Hitboxes);
            if (member.Hitboxes.Count > MostHitboxes)
            {
                mistakes.Report(member.Actor, $"has over {MostHitboxes} hitboxes, and the rest cannot be hit");
                member.Hitboxes.RemoveRange(MostHitboxes, member.Hitboxes.Count - MostHitboxes);
            }
        }
    }
}
