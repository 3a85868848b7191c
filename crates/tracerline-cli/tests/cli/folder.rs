//! An empty folder to run the command in.

use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| std::fs::write(folder.0.path().join(name), text).unwrap());
        folder
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tracerline"));
        command.args(arguments.split(' ')).current_dir(&self.0).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The exit status, the standard output and the standard error.
    pub fn run(&self, arguments: &str) -> (i32, String, String) {
        texts(self.command(arguments).output().unwrap())
    }

    pub fn json(&self, arguments: &str) -> Value {
        json(self.command(&format!("{arguments} --json")).output().unwrap())
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, said: &[&str]) {
        let (status, output, error) = self.run(arguments);
        assert_eq!((status, output.as_str(), error.lines().count()), (2, "", 1), "{arguments}: {error}");
        assert!(said.iter().all(|words| error.contains(words)), "{arguments}: {error}");
    }
}

fn texts(output: Output) -> (i32, String, String) {
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

pub fn json(output: Output) -> Value {
    let (status, output, error) = texts(output);
    assert_eq!(status, 0, "{error}");
    serde_json::from_str(&output).unwrap()
}
