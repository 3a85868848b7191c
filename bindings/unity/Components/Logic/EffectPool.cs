using System;
using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>Pooled objects for one kind of effect. Each shows for a time, unless room is needed.</summary>
    internal sealed class EffectPool : IDisposable
    {
        // A pellet that bounces has several impacts, which only their places tell apart.
        private const double SamePlace = 0.05;

        // The oldest comes first.
        private readonly List<Shown> showing = new List<Shown>();
        private readonly Stack<IVisual> spare = new Stack<IVisual>();
        private readonly Func<IVisual> make;

        public EffectPool(Func<IVisual> make) => this.make = make;

        public void Show(in TlEffect effect, double until, int most)
        {
            while (showing.Count != 0 && showing.Count >= most)
            {
                PutAway(0);
            }
            if (most > 0)
            {
                IVisual visual = spare.Count != 0 ? spare.Pop() : make();
                showing.Add(new Shown { Visual = visual, Source = effect.Source, At = effect.At, Until = until });
                visual.Show(effect.At, effect.Kind == TlEffectKind.Muzzle ? effect.Direction : effect.Normal);
            }
        }

        public void Retract(in TlEffect retraction)
        {
            var (source, at) = (retraction.Source, retraction.At);
            for (int index = showing.Count - 1; index >= 0; index--)
            {
                Shown shown = showing[index];
                bool samePellet = (shown.Source.Shooter, shown.Source.Number, shown.Source.Pellet) ==
                    (source.Shooter, source.Number, source.Pellet);
                double apart = Math.Abs(shown.At.X - at.X) + Math.Abs(shown.At.Y - at.Y) + Math.Abs(shown.At.Z - at.Z);
                if (samePellet && apart < SamePlace)
                {
                    PutAway(index);
                }
            }
        }

        public void Expire(double now)
        {
            while (showing.Count != 0 && showing[0].Until <= now)
            {
                PutAway(0);
            }
        }

        public void Dispose()
        {
            Expire(double.PositiveInfinity);
            while (spare.Count != 0)
            {
                spare.Pop().Dispose();
            }
        }

        private void PutAway(int index)
        {
            IVisual visual = showing[index].Visual;
            showing.RemoveAt(index);
            spare.Push(visual);
            visual.Hide();
        }

        private struct Shown
        {
            public IVisual Visual;
            public TlSource Source;
            public TlVec3 At;
            public double Until;
        }
    }
}
