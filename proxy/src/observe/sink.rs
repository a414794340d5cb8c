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

    /// How many of the bytes were written.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let identity = |file: io::Result<Metadata>| file.ok().map(|it| (it.dev(), it.ino()));
        if let Some(path) = &self.path
            && identity(path.metadata()) != identity(self.file.metadata())
        {
            self.file = append_to(path)?;
        }
        self.file.write(bytes)
    }
}

fn append_to(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).mode(0o600).open(path)
}
