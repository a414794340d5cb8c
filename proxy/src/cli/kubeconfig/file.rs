//! Where the kubeconfig goes. A file appears whole or not at all, and only its owner can ever read it.

use std::{
    fmt,
    fs::{Metadata, Permissions},
    io::{ErrorKind, Write},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use tempfile::NamedTempFile;

use super::KubeconfigFlags;

const PRIVATE: u32 = 0o600;

pub enum Destination {
    Stdout,
    File { path: PathBuf, replaces: bool },
}

impl Destination {
    /// Fails now for every cause that can be known before there is anything to write.
    pub fn check(flags: &KubeconfigFlags) -> anyhow::Result<Self> {
        let default = || format!("{}.kubeconfig", flags.tenant).into();
        match flags.file.clone().unwrap_or_else(default) {
            path if path == Path::new("-") => Ok(Self::Stdout),
            path => Self::file(path, flags.force, &in_use(flags)),
        }
    }

    pub fn write(&self, text: &str) -> anyhow::Result<()> {
        let Self::File { path, replaces } = self else {
            return std::io::stdout()
                .write_all(text.as_bytes())
                .context("cannot write the kubeconfig");
        };

        let write = || {
            let mut draft = draft(path)?;
            draft.write_all(text.as_bytes())?;
            draft.as_file().sync_all()?;
            // Neither follows a link, and the second fails if anything has appeared meanwhile.
            let placed =
                if *replaces { draft.persist(path) } else { draft.persist_noclobber(path) };
            placed.map(drop).map_err(|failure| failure.error)
        };
        write().with_context(|| format!("cannot write {self}"))
    }

    fn file(path: PathBuf, replaces: bool, in_use: &[PathBuf]) -> anyhow::Result<Self> {
        let shown = path.display();
        let is_directory = path.file_name().is_none() || path.to_string_lossy().ends_with('/');
        ensure!(!is_directory, "{shown} is not the name of a file");

        match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error).context(format!("cannot write {shown}")),
            Ok(found) if found.is_symlink() => {
                bail!("{shown} is a symbolic link; name the file itself")
            }
            Ok(found) if !found.is_file() => bail!("{shown} exists, and is not a regular file"),
            Ok(found) if in_use.iter().any(|it| is_same(it, &found)) => {
                bail!("{shown} is the kubeconfig that you are using; name another --file")
            }
            Ok(_) => {
                ensure!(replaces, "{shown} exists; name another --file, or replace it with --force")
            }
        }

        // It is not kept, so that nothing is left behind if we are killed while we wait.
        draft(&path).with_context(|| format!("cannot write {shown}"))?;
        Ok(Self::File { path, replaces })
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("-"),
            Self::File { path, .. } => path.display().fmt(f),
        }
    }
}

/// Beside `path`, since a rename cannot leave a file system. It is removed when dropped.
fn draft(path: &Path) -> std::io::Result<NamedTempFile> {
    let directory = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let private = Permissions::from_mode(PRIVATE);
    let draft = tempfile::Builder::new().permissions(private.clone()).tempfile_in(directory)?;
    // The umask may have taken away more.
    draft.as_file().set_permissions(private)?;
    Ok(draft)
}

fn in_use(flags: &KubeconfigFlags) -> Vec<PathBuf> {
    match (&flags.kubeconfig, std::env::var_os("KUBECONFIG").filter(|it| !it.is_empty())) {
        (Some(path), _) => vec![path.clone()],
        (None, Some(paths)) => std::env::split_paths(&paths).collect(),
        (None, None) => Vec::from_iter(std::env::home_dir().map(|it| it.join(".kube/config"))),
    }
}

fn is_same(path: &Path, other: &Metadata) -> bool {
    path.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (other.dev(), other.ino()))
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn only_a_regular_file_is_replaced_and_only_when_that_is_asked() {
        let directory = tempfile::tempdir().unwrap();
        let at = |name: &str| directory.path().join(name);
        fs::write(at("old"), "old").unwrap();
        fs::write(at("own"), "own").unwrap();
        symlink(at("old"), at("link")).unwrap();
        symlink(at("absent"), at("dangling")).unwrap();
        symlink(at("own"), at("config")).unwrap();
        fs::create_dir(at("folder")).unwrap();

        let table = [
            ("old", false, "replace it with --force"),
            ("link", true, "symbolic link"),
            ("dangling", false, "symbolic link"),
            ("folder", true, "not a regular file"),
            ("own", true, "that you are using"),
            ("absent/new", true, "No such file"),
            ("absent/", true, "not the name of a file"),
        ];
        for (name, force, expected) in table {
            let error = Destination::file(at(name), force, &[at("config")]).err().unwrap();
            assert!(format!("{error:#}").contains(expected), "{name}: {error:#}");
        }

        Destination::file(at("old"), true, &[]).unwrap().write("new").unwrap();
        assert_eq!(fs::read_to_string(at("old")).unwrap(), "new");
        assert_eq!(at("old").metadata().unwrap().mode() & 0o777, PRIVATE);
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 6);
    }

    #[test]
    fn a_file_that_appears_meanwhile_is_kept_and_no_draft_is_left() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("new");
        let destination = Destination::file(path.clone(), false, &[]).unwrap();
        fs::write(&path, "theirs").unwrap();

        assert!(destination.write("ours").is_err());
        assert_eq!(fs::read_to_string(path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }
}
