// What the logic in this folder asks of the components. Nothing in this folder uses UnityEngine.
using System;
using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>Where a session's results go. None of these throws.</summary>
    internal interface IGame
    {
        IRules Rules { get; }

        void Send(uint client, ReadOnlySpan<byte> packet);

        void Found(in TlEvent found);

        void Shown(in TlEffect effect);

        void Drawn(Session session);

        void Report(string mistake, IActor about);

        void Report(Exception exception);

        void Warn(string warning);
    }

    /// <summary>Something that can be hit, or can shoot.</summary>
    internal interface IActor
    {
        /// <summary>0 while it has none.</summary>
        uint Id { get; set; }

        string Name { get; }

        /// <summary>The names of its zones and its material, for the hit report.</summary>
        IEnumerable<string> Labels { get; }

        IReadOnlyList<IGun> Guns { get; }

        /// <summary>All of its pose but the hitboxes. A teleport is told of once.</summary>
        TlTarget ReadPlace();

        /// <summary>Appends its hitboxes, relative to its place.</summary>
        void ReadHitboxes(List<TlHitbox> hitboxes);

        void TakeHit(in TlEvent hit);
    }

    internal interface IGun
    {
        string Weapon { get; }

        GunTrigger Trigger { get; }

        /// <summary>All of the aim but the weapon and the time.</summary>
        TlFire ReadAim();
    }

    /// <summary>One pooled object in the scene.</summary>
    internal interface IVisual : IDisposable
    {
        /// <summary>Starts it afresh, even if it is showing.</summary>
        void Show(TlVec3 at, TlVec3 forward);

        void Move(TlVec3 at, TlVec3 forward);

        void Hide();
    }
}
