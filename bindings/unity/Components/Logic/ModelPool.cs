using System;
using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>Keeps a pooled object on each tracer of one weapon. It grows to the busiest frame.</summary>
    internal sealed class ModelPool : IDisposable
    {
        private readonly Dictionary<uint, Model> bySlot = new Dictionary<uint, Model>();
        private readonly List<Model> showing = new List<Model>();
        private readonly Stack<Model> spare = new Stack<Model>();
        private readonly Func<IVisual> make;
        private long frame;

        public ModelPool(Func<IVisual> make) => this.make = make;

        /// <summary>Call it for each tracer of a frame, and then EndFrame.</summary>
        public void Draw(in TlTracer tracer)
        {
            var at = new TlVec3(tracer.Head.X, tracer.Head.Y, tracer.Head.Z);
            var forward = new TlVec3(tracer.Velocity.X, tracer.Velocity.Y, tracer.Velocity.Z);
            if (bySlot.TryGetValue(tracer.Slot, out Model model) && model.Generation == tracer.Generation)
            {
                model.Visual.Move(at, forward);
            }
            else
            {
                model ??= Take(tracer.Slot);
                model.Generation = tracer.Generation;
                model.Visual.Show(at, forward);
            }
            model.Frame = frame;
        }

        /// <summary>Puts away those whose tracers were not in this frame.</summary>
        public void EndFrame()
        {
            for (int index = showing.Count - 1; index >= 0; index--)
            {
                Model model = showing[index];
                if (model.Frame != frame)
                {
                    showing[index] = showing[showing.Count - 1];
                    showing.RemoveAt(showing.Count - 1);
                    bySlot.Remove(model.Slot);
                    spare.Push(model);
                    model.Visual.Hide();
                }
            }
            frame++;
        }

        public void Dispose()
        {
            showing.AddRange(spare);
            showing.ForEach(model => model.Visual.Dispose());
            showing.Clear();
            spare.Clear();
            bySlot.Clear();
        }

        private Model Take(uint slot)
        {
            Model model = spare.Count != 0 ? spare.Pop() : new Model { Visual = make() };
            model.Slot = slot;
            bySlot[slot] = model;
            showing.Add(model);
            return model;
        }

        private sealed class Model
        {
            public IVisual Visual;
            public uint Slot;
            public uint Generation;
            public long Frame;
        }
    }
}
