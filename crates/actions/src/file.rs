//! The files that a caller can upload or read. None comes from the disk but by the user's own hand.

use std::{collections::VecDeque, fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Host, file_kind::FileKind, outline::clip};

pub const MAX_FILE_MIB: usize = 25;
/// Of one upload. Chrome carries 64 MiB to a page, and a file grows by a third on the way.
pub const MAX_UPLOAD_MIB: usize = 40;
/// Of the files that were downloaded or made. Past it, the oldest are let go.
const MAX_KEPT_BYTES: usize = 100 << 20;
const MAX_NAME: usize = 200;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub media_type: String,
    /// A file is serialised only for a card, which shows its size and never its content.
    #[serde(serialize_with = "size_of", deserialize_with = "blank_of_size")]
    pub bytes: Arc<[u8]>,
    pub origin: Origin,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Attached,
    /// Downloaded from this site, or made of its table.
    Site(Host),
}

fn size_of<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    bytes.len().serialize(to)
}

fn blank_of_size<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<[u8]>, D::Error> {
    Ok(vec![0; usize::deserialize(from)?.min(MAX_KEPT_BYTES)].into())
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({} bytes)", self.name, self.bytes.len())
    }
}

/// No two have one name, so a page cannot pass its download off as the user's file.
#[derive(Debug, Default)]
pub struct Files {
    attached: Vec<File>,
    kept: VecDeque<File>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NoSuchFile {
    #[error(
        "No file is at hand, and the disk is never read; ask the user to attach {0:?} to a message."
    )]
    None(String),
    #[error("No file is named {0:?}; choose from {1:?}, or ask the user to attach it.")]
    Others(String, Vec<String>),
}

impl Files {
    /// These are now all that the user has attached.
    pub fn attach(&mut self, files: Vec<File>) {
        self.attached.clear();
        for mut file in files {
            if !self.attached.contains(&file) {
                self.kept.retain(|kept| kept.name != file.name);
                file.name = self.free_name(&file.name);
                self.attached.push(file);
            }
        }
    }

    /// Returns the name that it is kept under.
    pub fn keep(&mut self, mut file: File) -> String {
        if matches!(file.media_type.as_str(), "" | "application/octet-stream") {
            file.media_type = media_type_of(&file).into();
        }
        self.kept.retain(|it| {
            (&it.name, &it.origin, &it.bytes) != (&file.name, &file.origin, &file.bytes)
        });
        file.name = self.free_name(&file.name);
        let name = file.name.clone();
        self.kept.push_back(file);
        while self.kept.iter().map(|it| it.bytes.len()).sum::<usize>() > MAX_KEPT_BYTES {
            self.kept.pop_front();
        }
        name
    }

    pub fn attached_names(&self) -> Vec<String> {
        self.attached.iter().map(|it| it.name.clone()).collect()
    }

    /// A model may change a name's case, or put a folder before it.
    pub fn find(&self, given: &str) -> Result<&File, NoSuchFile> {
        let bare = last_part(given).to_lowercase();
        let mut alike = self.all().filter(|it| it.name.to_lowercase() == bare);
        let only = alike.next().filter(|_| alike.next().is_none());
        let exact = self.all().find(|it| it.name == given);
        exact.or(only).ok_or_else(|| {
            let names = Vec::from_iter(self.all().map(|it| it.name.clone()));
            match names.is_empty() {
                true => NoSuchFile::None(clip(given, MAX_NAME)),
                false => NoSuchFile::Others(clip(given, MAX_NAME), names),
            }
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &File> {
        self.attached.iter().chain(&self.kept)
    }

    fn free_name(&self, wanted: &str) -> String {
        let (stem, extension) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
        let numbered = (2..).map(|number| format!("{stem} ({number}){extension}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        let is_free = |name: &String| self.all().all(|it| it.name != *name);
        names.find(is_free).unwrap_or_default()
    }
}

/// Servers often give no type, where a file picker would give one and a form may demand it.
fn media_type_of(file: &File) -> &'static str {
    match FileKind::of(&file.bytes) {
        FileKind::Image(format) => format.media_type(),
        FileKind::Pdf => "application/pdf",
        FileKind::Other if file.name.to_lowercase().ends_with(".csv") => "text/csv",
        FileKind::Other => "application/octet-stream",
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default().trim()
}

/// A name from outside as one short line, with no folder.
pub fn plain_name(given: &str) -> String {
    clip(&last_part(given).replace(char::is_control, " "), MAX_NAME)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str, content: &[u8], site: Option<&str>) -> File {
        File {
            name: name.into(),
            media_type: String::new(),
            bytes: content.into(),
            origin: site.map_or(Origin::Attached, |it| Origin::Site(it.parse().unwrap())),
        }
    }

    #[test]
    fn a_download_never_takes_the_name_of_another_file() {
        let mut files = Files::default();
        files.attach(vec![file("id.pdf", b"mine", None)]);
        assert_eq!(
            files.keep(file("id.pdf", b"a", Some("a.test"))),
            "id (2).pdf"
        );
        assert_eq!(&*files.find("id.pdf").unwrap().bytes, b"mine");
        let names = [b"1", b"1", b"2"].map(|it| files.keep(file("x.csv", it, Some("a.test"))));
        assert_eq!(names, ["x.csv", "x.csv", "x (2).csv"]);
        assert_eq!(files.find("x.csv").unwrap().media_type, "text/csv");
    }

    #[test]
    fn a_path_means_the_attached_file_of_that_name_and_never_the_disk() {
        let mut files = Files::default();
        files.attach(vec![file("Receipt.PNG", b"1", None)]);
        assert!(files.find("C:\\Users\\ann\\receipt.png").is_ok());
        assert!(matches!(
            files.find("/etc/passwd"),
            Err(NoSuchFile::Others(..))
        ));
        files.attach(Vec::new());
        assert!(matches!(
            files.find("Receipt.PNG"),
            Err(NoSuchFile::None(_))
        ));
    }

    #[test]
    fn two_pasted_images_can_be_told_apart() {
        let mut files = Files::default();
        files.attach(
            [b"1", b"2", b"1"]
                .map(|it| file("image.png", it, None))
                .into(),
        );
        assert_eq!(files.attached_names(), ["image.png", "image (2).png"]);
    }

    #[test]
    fn the_oldest_download_gives_way() {
        let (mut files, content) = (Files::default(), vec![0; MAX_FILE_MIB << 20]);
        for name in ["1", "2", "3", "4", "5"] {
            files.keep(file(name, &content, Some("a.test")));
        }
        assert!(files.find("1").is_err() && files.find("2").is_ok());
    }
}
