using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>Reports each mistake in the scene once, though it is met in every frame.</summary>
    internal sealed class Mistakes
    {
        private readonly List<string> reported = new List<string>();
        private readonly List<uint> warnedOf = new List<uint>();
        private readonly IGame game;

        public Mistakes(IGame game) => this.game = game;

        /// <summary>Passes on each kind of the library's own warnings once.</summary>
        public void PassOnWarnings(Part part)
        {
            foreach (ref readonly TlWarning warning in part != null ? part.Warnings() : default)
            {
                if (!warnedOf.Contains((uint)warning.Kind))
                {
                    warnedOf.Add((uint)warning.Kind);
                    game.Warn(warning.Message);
                }
            }
        }

        public void Report(IActor actor, string mistake)
        {
            string line = $"`{actor.Name}` {mistake}";
            if (!reported.Contains(line))
            {
                reported.Add(line);
                game.Report(line, actor);
            }
        }
    }
}
