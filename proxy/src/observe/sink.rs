//! The audit log's file, opened anew when it has been rotated away.

use std::{
    fs::{File, Metadata},
    io::{self, Write},
    os::{
        fd::AsFd,
        unix::fs::{MetadataExt, OpenOptionsExt},
    },
    path::{Path, PathBuf},
};

pub(super) struct Sink {
    file: File,
    /// `None` for standard output.
    path: Option<PathBuf>,
}

impl Sink {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(if path == Path::new("-") {
            Self { file: io::stdout().as_fd().try_clone_to_owned()?.into(), path: None }
        } else {
            Self { file: append_to(path)?, path: Some(path.into()) }
        })
    }

    /// Writes some of `lines` from `position` on, and moves that. After an error it can be called
    /// again, and no line is torn: a new file gets the whole of one that the old has a part of.
    pub fn write(&mut self, lines: &[u8], position: &mut usize) -> io::Result<()> {
        let identity = |file: io::Result<Metadata>| file.ok().map(|it| (it.dev(), it.ino()));
        if let Some(path) = &self.path
            && identity(path.metadata()) != identity(self.file.metadata())
        {
            self.file = append_to(path)?;
            let line_break = lines[..*position].iter().rposition(|byte| *byte == b'\n');
            *position = line_break.map_or(0, |at| at + 1);
        }
        *position += self.file.write(&lines[*position..])?;
        Ok(())
    }
}

fn append_to(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).mode(0o600).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_file_begins_with_a_whole_line() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("audit");
        let mut sink = Sink::open(&path).unwrap();
        std::fs::remove_file(&path).unwrap();
        sink.write(b"one\ntwo\n", &mut "one\ntw".len()).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"two\n");
    }
}
