using System;
using System.IO;

namespace Tracerline
{
    /// <summary>Writes a session's recording to a new file. A failure is reported, and the match goes on.</summary>
    internal sealed class RecordingFile : IDisposable
    {
        private readonly IGame game;
        private readonly FileStream file;

        private RecordingFile(Session session, FileStream file)
        {
            (game, this.file, Recorder) = (session.Game, file, new Recorder(session.Context));
            if (session.Server != null)
            {
                Recorder.Add(session.Server);
            }
            if (session.Client != null)
            {
                Recorder.Add(session.Client);
            }
            session.Roster.Entered += Name;
        }

        /// <summary>Null once the recording has stopped.</summary>
        public Recorder Recorder { get; private set; }

        public string Path => file.Name;

        /// <summary>Null if no file can be made there.</summary>
        public static RecordingFile Start(Session session, string folder)
        {
            // The random part keeps apart the machines of a test on one computer.
            string random = Guid.NewGuid().ToString("N").Substring(0, 6);
            string name = FormattableString.Invariant($"tracerline-{DateTime.Now:yyyyMMdd-HHmmss}-{random}.tlr");
            try
            {
                string path = System.IO.Path.Combine(folder, name);
                // Unbuffered, so that nothing is left to fail when it is closed.
                var file = new FileStream(path, FileMode.CreateNew, FileAccess.Write, FileShare.Read, 1);
                return new RecordingFile(session, file);
            }
            catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
            {
                session.Game.Report($"the match is not recorded: {failure.Message}", null);
                return null;
            }
        }

        public void Write()
        {
            try
            {
                Recorder?.WriteTo(file);
            }
            catch (Exception failure) when (failure is IOException or TracerlineException)
            {
                game.Report($"the recording in {Path} has stopped: {failure.Message}", null);
                Close();
            }
        }

        public void Dispose()
        {
            Recorder?.Finish();
            Write();
            Close();
        }

        private void Close()
        {
            Recorder?.Dispose();
            Recorder = null;
            file.Dispose();
        }

        private void Name(IActor actor)
        {
            Recorder?.NameActor(actor.Id, actor.Name);
            foreach (string label in actor.Labels)
            {
                Recorder?.AddName(label);
            }
        }
    }
}
