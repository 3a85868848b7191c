using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>Reports each mistake in the scene once, though it is met in every frame.</summary>
    internal sealed class Mistakes
    {
        private readonly List<string> reported = new List<string>();
        private readonly IGame game;

        public Mistakes(IGame game) => this.game = game;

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
