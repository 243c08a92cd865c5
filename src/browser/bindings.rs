//! Web APIs that `web-sys` keeps behind its unstable flag, or offers for only one kind of scope.

use js_sys::{Array, Function, Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, IdbFactory, IdbTransaction, SubtleCrypto};

/// Builds an options dictionary.
pub fn options<const N: usize>(fields: [(&str, JsValue); N]) -> Object {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &name.into(), &value).expect("a plain object takes any field");
    }
    object
}

/// Whether this window or worker has a global of that name.
pub fn has_global(name: &str) -> bool {
    Reflect::has(&js_sys::global(), &name.into()).unwrap_or(false)
}

pub fn scope() -> Scope {
    js_sys::global().unchecked_into()
}

#[wasm_bindgen]
extern "C" {
    /// What a window and a worker have in common.
    pub type Scope;
    #[wasm_bindgen(method, getter, catch, js_name = indexedDB)]
    pub fn indexed_db(this: &Scope) -> Result<IdbFactory, JsValue>;
    #[wasm_bindgen(method, js_name = createImageBitmap)]
    pub fn create_image_bitmap(this: &Scope, image: &Blob) -> Promise;

    #[wasm_bindgen(thread_local_v2, js_namespace = crypto, js_name = subtle)]
    pub static SUBTLE_CRYPTO: SubtleCrypto;

    #[wasm_bindgen(js_namespace = ["navigator", "locks"], js_name = request)]
    pub fn request_lock(name: &str, options: &Object, granted: &Function) -> Promise;

    /// It throws where the browser has no WebGPU.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "gpu"], js_name = requestAdapter)]
    pub fn request_adapter() -> Result<Promise, JsValue>;

    #[wasm_bindgen(js_name = showDirectoryPicker)]
    pub fn show_directory_picker(options: &Object) -> Promise;

    /// An `IDBDatabase`, for the sake of the `durability` option.
    pub type Connection;
    #[wasm_bindgen(method, catch)]
    pub fn transaction(
        this: &Connection,
        stores: &Array,
        mode: &str,
        options: &Object,
    ) -> Result<IdbTransaction, JsValue>;

    /// A `DataTransferItem`.
    pub type DroppedItem;
    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    pub fn get_as_file_system_handle(this: &DroppedItem) -> Result<Promise, JsValue>;

    /// A `FileSystemHandle`.
    pub type Guarded;
    #[wasm_bindgen(method, js_name = queryPermission)]
    pub fn query_permission(this: &Guarded, options: &Object) -> Promise;
    #[wasm_bindgen(method, js_name = requestPermission)]
    pub fn request_permission(this: &Guarded, options: &Object) -> Promise;

    pub type DecompressionStream;
    #[wasm_bindgen(constructor)]
    pub fn new(format: &str) -> DecompressionStream;

    pub type ImageDecoder;
    #[wasm_bindgen(constructor, catch)]
    pub fn new(options: &Object) -> Result<ImageDecoder, JsValue>;
    #[wasm_bindgen(method)]
    pub fn decode(this: &ImageDecoder) -> Promise;
    #[wasm_bindgen(method)]
    pub fn close(this: &ImageDecoder);

    pub type DecodeResult;
    #[wasm_bindgen(method, getter)]
    pub fn image(this: &DecodeResult) -> Frame;

    /// A `VideoFrame` or an `ImageBitmap`.
    pub type Frame;
    #[wasm_bindgen(method, getter, js_name = displayWidth)]
    pub fn display_width(this: &Frame) -> Option<u32>;
    #[wasm_bindgen(method, getter, js_name = displayHeight)]
    pub fn display_height(this: &Frame) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    pub fn width(this: &Frame) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn height(this: &Frame) -> u32;
    #[wasm_bindgen(method, catch, js_name = allocationSize)]
    pub fn allocation_size(this: &Frame, options: &Object) -> Result<u32, JsValue>;
    #[wasm_bindgen(method, js_name = copyTo)]
    pub fn copy_to(this: &Frame, destination: &Uint8Array, options: &Object) -> Promise;
    #[wasm_bindgen(method)]
    pub fn close(this: &Frame);
}
