//! Folders on the person's disk, in the browsers that lend them to a page.

use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    File, FileSystemDirectoryHandle, FileSystemFileHandle, FileSystemGetDirectoryOptions,
    FileSystemGetFileOptions, FileSystemWritableFileStream,
};

use super::bindings::{Guarded, has_global, options, show_directory_picker};
use crate::fault::Result;

/// A folder on the person's disk that the browser has lent to the page.
pub type Folder = FileSystemDirectoryHandle;

/// What the page wants to do with a folder.
#[derive(Debug, Clone, Copy)]
pub enum Access {
    Read,
    Write,
}

impl Access {
    fn options(self) -> js_sys::Object {
        let mode = match self {
            Self::Read => "read",
            Self::Write => "readwrite",
        };
        options([("mode", mode.into())])
    }
}

/// Whether this browser has a folder picker.
pub fn can_choose() -> bool {
    has_global("showDirectoryPicker")
}

/// `None` if the person cancels.
pub async fn choose(access: Access) -> Option<Folder> {
    let chosen = JsFuture::from(show_directory_picker(&access.options())).await;
    chosen.ok().map(JsCast::unchecked_into)
}

/// Whether the page may use the folder. Asking works only just after a click or key press.
pub async fn permit(folder: &Folder, access: Access, may_ask: bool) -> bool {
    let (folder, access): (&Guarded, _) = (folder.unchecked_ref(), access.options());
    let state =
        if may_ask { folder.request_permission(&access) } else { folder.query_permission(&access) };
    JsFuture::from(state).await.is_ok_and(|state| state == "granted")
}

/// The file at this path inside the folder.
pub async fn read(folder: &Folder, path: &str) -> Result<File> {
    let handle = file_handle(folder, path, false).await?;
    Ok(JsFuture::from(handle.get_file()).await?.unchecked_into())
}

/// Makes the folders on the way. The file changes only once all of it is written.
pub async fn write(folder: &Folder, path: &str, content: &Uint8Array) -> Result<()> {
    let opened = JsFuture::from(file_handle(folder, path, true).await?.create_writable()).await?;
    let stream: FileSystemWritableFileStream = opened.unchecked_into();
    JsFuture::from(stream.write_with_buffer_source(content)?).await?;
    JsFuture::from(stream.close()).await?;
    Ok(())
}

/// A new folder inside `parent`, numbered if the name is taken, so that nothing is overwritten.
pub async fn create_fresh(parent: &Folder, name: &str) -> Result<Folder> {
    let mut fresh = name.to_owned();
    for number in 2.. {
        if subfolder(parent, &fresh, false).await.is_err() {
            break;
        }
        fresh = format!("{name} {number}");
    }
    subfolder(parent, &fresh, true).await
}

async fn subfolder(parent: &Folder, name: &str, create: bool) -> Result<Folder> {
    let options = FileSystemGetDirectoryOptions::new();
    options.set_create(create);
    Ok(JsFuture::from(parent.get_directory_handle_with_options(name, &options))
        .await?
        .unchecked_into())
}

async fn file_handle(root: &Folder, path: &str, create: bool) -> Result<FileSystemFileHandle> {
    let mut names = path.split('/');
    let name = names.next_back().unwrap_or_default();
    let mut folder = root.clone();
    for name in names {
        folder = subfolder(&folder, name, create).await?;
    }
    let options = FileSystemGetFileOptions::new();
    options.set_create(create);
    Ok(JsFuture::from(folder.get_file_handle_with_options(name, &options)).await?.unchecked_into())
}
