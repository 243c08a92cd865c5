//! What a loose file is for, by the ending of its name.

/// How the name of a backup ends.
pub const BACKUP_ENDING: &str = ".coppice";
/// How the name of a copy of the log ends.
pub const LOG_ENDING: &str = ".coppice-log";

/// What a dropped file is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Backup,
    Log,
    Labels,
    /// Of boxes, and of nothing else.
    Annotations,
    Features,
    /// Or anything else, since images are known by their content.
    Image,
}

impl FileKind {
    /// What some loose files are for together. Features come with a list of paths, and anything
    /// else that is mixed is taken for images.
    pub fn of_all(names: &[&str]) -> Self {
        match *names {
            [name] if Self::of(name) != Self::Annotations => Self::of(name),
            _ if names.iter().any(|name| Self::of(name) == Self::Features) => Self::Features,
            [_, ..] if names.iter().all(|name| Self::of(name).is_about_images()) => Self::Labels,
            _ => Self::Image,
        }
    }

    /// Whether it may hold labels or boxes.
    pub fn is_about_images(self) -> bool {
        matches!(self, Self::Labels | Self::Annotations)
    }

    /// Goes by the name's ending. Any unknown one is taken for an image.
    pub fn of(name: &str) -> Self {
        match name.rfind('.').map_or("", |dot| &name[dot..]).to_ascii_lowercase().as_str() {
            BACKUP_ENDING => Self::Backup,
            LOG_ENDING => Self::Log,
            ".json" | ".csv" | ".tsv" | ".txt" | ".xlsx" => Self::Labels,
            ".xml" | ".yaml" | ".yml" | ".names" => Self::Annotations,
            ".npy" | ".npz" => Self::Features,
            _ => Self::Image,
        }
    }
}
