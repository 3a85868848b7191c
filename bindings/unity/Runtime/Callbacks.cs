using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using AOT;

namespace Tracerline
{
    /// <summary>The engine's answer to rays: walls, ground and props, but no players.</summary>
    public interface ILevel
    {
        /// <summary>Writes the nearest hit of each ray. The hits start as misses. There are at most 512.</summary>
        void Cast(ReadOnlySpan<TlRay> rays, Span<TlRayHit> hits);
    }

    /// <summary>A level that knows its extent, which saves the rays that would pass outside it.</summary>
    public interface IBoundedLevel : ILevel
    {
        /// <summary>A box that holds all cover. A side may be infinite.</summary>
        TlBounds Bounds { get; }
    }

    /// <summary>The game's say in a server's step.</summary>
    public interface IRules
    {
        /// <summary>Called for each client's shot that has passed the checks. Spend ammunition here.</summary>
        void Judge(in TlShot shot, ref TlVerdict verdict, ref TlTerms terms);

        /// <summary>Whether a viewer may be told of a shot.</summary>
        bool Shows(in TlShot shot, uint viewer);
    }

    /// <summary>Rules that also have a say in what pellets touch: barriers, deflects and fields.</summary>
    public interface IEncounterRules : IRules
    {
        /// <summary>
        /// Called when a pellet touches a target, a mover or a field, and when splash reaches a target or a mover. A
        /// change is made there, in place of the hit; splash cannot be changed.
        /// </summary>
        void Meet(in TlEncounter encounter, ref TlDecision decision, ref TlChange change);
    }

    /// <summary>Chooses the targets and movers that a rewind query can find.</summary>
    public delegate bool TargetFilter(in TlPose pose);

    /// <summary>
    /// Carries calls from the library to the game. They are static methods, as ahead-of-time compilation demands.
    /// An exception must not unwind through native code, so it waits until the library's call has returned.
    /// </summary>
    internal sealed unsafe class Callbacks
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void CastFunction(IntPtr user, TlRay* rays, TlRayHit* hits, UIntPtr count);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void JudgeFunction(IntPtr user, TlShot* shot, TlVerdict* verdict, TlTerms* terms);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate uint ShowsFunction(IntPtr user, TlShot* shot, uint viewer);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void MeetFunction(IntPtr user, TlEncounter* encounter, TlDecision* decision, TlChange* change);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate uint AcceptsFunction(IntPtr user, TlPose* pose);

        // The pointers are good for only as long as the delegates live.
        private static readonly CastFunction CastDelegate = Cast;
        private static readonly JudgeFunction JudgeDelegate = Judge;
        private static readonly ShowsFunction ShowsDelegate = Shows;
        private static readonly MeetFunction MeetDelegate = Meet;
        private static readonly AcceptsFunction AcceptsDelegate = Accepts;
        private static readonly IntPtr CastPointer = Marshal.GetFunctionPointerForDelegate(CastDelegate);
        private static readonly IntPtr JudgePointer = Marshal.GetFunctionPointerForDelegate(JudgeDelegate);
        private static readonly IntPtr ShowsPointer = Marshal.GetFunctionPointerForDelegate(ShowsDelegate);
        private static readonly IntPtr MeetPointer = Marshal.GetFunctionPointerForDelegate(MeetDelegate);
        private static readonly IntPtr AcceptsPointer = Marshal.GetFunctionPointerForDelegate(AcceptsDelegate);

        private ILevel level;
        private IRules rules;
        private TargetFilter filter;
        private ExceptionDispatchInfo thrown;
        private GCHandle self;

        /// <summary>Lends the level, the rules and the filter for one call.</summary>
        public Loan Lend(ILevel lentLevel, IRules lentRules = null, TargetFilter lentFilter = null)
        {
            if (self.IsAllocated)
            {
                throw new TracerlineException(TlStatus.Busy, "this cannot be done from the object's own callback");
            }
            (level, rules, filter, self) = (lentLevel, lentRules, lentFilter, GCHandle.Alloc(this));
            return new Loan(this);
        }

        public readonly ref struct Loan
        {
            private readonly Callbacks owner;

            public Loan(Callbacks owner) => this.owner = owner;

            public TlLevel Level => new TlLevel
            {
                size = (uint)sizeof(TlLevel),
                RayStride = (ushort)sizeof(TlRay),
                HitStride = (ushort)sizeof(TlRayHit),
                cast = (void*)CastPointer,
                user = (void*)GCHandle.ToIntPtr(owner.self),
                Bounds = owner.level is IBoundedLevel bounded ? bounded.Bounds : default,
            };

            public TlRules Rules => new TlRules
            {
                size = (uint)sizeof(TlRules),
                judge = owner.rules == null ? null : (void*)JudgePointer,
                shows = owner.rules == null ? null : (void*)ShowsPointer,
                meet = owner.rules is IEncounterRules ? (void*)MeetPointer : null,
                user = (void*)GCHandle.ToIntPtr(owner.self),
            };

            public TlFilter Filter => new TlFilter
            {
                size = (uint)sizeof(TlFilter),
                accepts = owner.filter == null ? null : (void*)AcceptsPointer,
                user = (void*)GCHandle.ToIntPtr(owner.self),
            };

            /// <summary>Ends the loan, and throws the first exception of its callbacks.</summary>
            public void Dispose()
            {
                ExceptionDispatchInfo first = owner.thrown;
                (owner.level, owner.rules, owner.filter, owner.thrown) = (null, null, null, null);
                owner.self.Free();
                first?.Throw();
            }
        }

        private static Callbacks Of(IntPtr user) => (Callbacks)GCHandle.FromIntPtr(user).Target;

        private void Keep(Exception exception) => thrown ??= ExceptionDispatchInfo.Capture(exception);

        [MonoPInvokeCallback(typeof(CastFunction))]
        private static void Cast(IntPtr user, TlRay* rays, TlRayHit* hits, UIntPtr count)
        {
            var answers = new Span<TlRayHit>(hits, (int)count);
            try
            {
                Of(user).level?.Cast(new ReadOnlySpan<TlRay>(rays, (int)count), answers);
            }
            catch (Exception exception)
            {
                // Blocked, so that a fault in the game sends no damage through walls.
                answers.Fill(new TlRayHit(0, default));
                Of(user).Keep(exception);
            }
        }

        [MonoPInvokeCallback(typeof(JudgeFunction))]
        private static void Judge(IntPtr user, TlShot* shot, TlVerdict* verdict, TlTerms* terms)
        {
            try
            {
                Of(user).rules.Judge(in *shot, ref *verdict, ref *terms);
            }
            catch (Exception exception)
            {
                verdict->Refuse = true;
                Of(user).Keep(exception);
            }
        }

        [MonoPInvokeCallback(typeof(ShowsFunction))]
        private static uint Shows(IntPtr user, TlShot* shot, uint viewer)
        {
            try
            {
                return Of(user).rules.Shows(in *shot, viewer) ? 1u : 0u;
            }
            catch (Exception exception)
            {
                Of(user).Keep(exception);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(MeetFunction))]
        private static void Meet(IntPtr user, TlEncounter* encounter, TlDecision* decision, TlChange* change)
        {
            try
            {
                ((IEncounterRules)Of(user).rules).Meet(in *encounter, ref *decision, ref *change);
            }
            catch (Exception exception)
            {
                // Half a decision is none.
                (*decision, *change) = (default, default);
                Of(user).Keep(exception);
            }
        }

        [MonoPInvokeCallback(typeof(AcceptsFunction))]
        private static uint Accepts(IntPtr user, TlPose* pose)
        {
            try
            {
                return Of(user).filter(in *pose) ? 1u : 0u;
            }
            catch (Exception exception)
            {
                Of(user).Keep(exception);
                return 0;
            }
        }
    }
}
