//! What a loose file is for, by the ending of its name.

pub const BACKUP_ENDING: &str = ".coppice";
pub const LOG_ENDING: &str = ".coppice-log";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Backup,
    Log,
    Labels,
    Features,
    /// Or anything else, since images are known by their content.
    Image,
}

impl FileKind {
    pub fn of(name: &str) -> Self {
        match name.rfind('.').map_or("", |dot| &name[dot..]).to_ascii_lowercase().as_str() {
            BACKUP_ENDING => Self::Backup,
            LOG_ENDING => Self::Log,
            ".json" | ".csv" | ".tsv" | ".txt" | ".xlsx" => Self::Labels,
            ".npy" | ".npz" => Self::Features,
            _ => Self::Image,
        }
    }
}
