// Properties for the generated structs that the library fills in.
using System;

namespace Tracerline
{
    public unsafe partial struct TlPacket
    {
        /// <summary>Valid until the next Send.</summary>
        public readonly ReadOnlySpan<byte> Bytes => new ReadOnlySpan<byte>(bytes, (int)length);
    }

    public unsafe partial struct TlShot
    {
        /// <summary>The target that it homes on.</summary>
        public readonly uint? LockTarget => @lock == (uint)TlLock.Target ? lock_target : (uint?)null;

        /// <summary>Whether its shooter steers it.</summary>
        public readonly bool Steered => @lock == (uint)TlLock.Steered;

        /// <summary>The shot itself, valid until the next Fire or Trigger. Empty in the rules.</summary>
        public readonly ReadOnlySpan<byte> Bytes => new ReadOnlySpan<byte>(bytes, (int)length);
    }

    public partial struct TlEncounter
    {
        /// <summary>Whether it is the pellet's splash, and not the pellet.</summary>
        public readonly bool Splash => splash != 0;
    }

    public partial struct TlWeapon
    {
        /// <summary>Whether its shooter may detonate it.</summary>
        public readonly bool Remote => remote != 0;
    }

    public unsafe partial struct TlEnding
    {
        /// <summary>Valid until the next Endings.</summary>
        public readonly ReadOnlySpan<byte> Bytes => new ReadOnlySpan<byte>(bytes, (int)length);
    }

    public partial struct TlEvent
    {
        /// <summary>Whether it was splash, and not a direct hit.</summary>
        public readonly bool Splash => splash != 0;

        /// <summary>The shot's time was moved up, because it lay too far in the past.</summary>
        public readonly bool Clamped => clamped != 0;

        /// <summary>The hit is what the shooter claimed, and not the server's own finding.</summary>
        public readonly bool Claimed => claimed != 0;
    }

    public partial struct TlClaimCounts
    {
        /// <summary>Its suspicion has reached 1 at some time.</summary>
        public readonly bool Suspected => suspected != 0;
    }

    public partial struct TlEffect
    {
        /// <summary>Whether it was splash, and not a direct hit.</summary>
        public readonly bool Splash => splash != 0;

        /// <summary>The server has not vouched for this impact yet, and it may be retracted.</summary>
        public readonly bool Predicted => predicted != 0;
    }

    public partial struct TlTracer
    {
        /// <summary>Whether this machine's player fired it.</summary>
        public readonly bool Own => own != 0;
    }

    public partial struct TlConnection
    {
        /// <summary>Whether the server has been heard from. Until then a client cannot fire.</summary>
        public readonly bool IsConnected => Id != Native.TL_NO_ACTOR;
    }
}
